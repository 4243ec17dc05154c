/**
 * Someone else's text inside a wake, which a model will read: one line, in quotes that it cannot
 * close, and with no brackets that could pass for a harness's own tags.
 */
export function quoted(text: string): string {
  const oneLine = text.replace(/[\p{Cc}\p{Bidi_Control}\s]+/gu, ' ').trim();
  return JSON.stringify(oneLine.replaceAll('<', '‹').replaceAll('>', '›'));
}
