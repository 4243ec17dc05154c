/** `slice`, less half a character at either end, which neither PostgreSQL nor a model's API accepts. */
export function excerpt(text: string, start: number, end?: number): string {
  return text.slice(start, end).replace(/\p{Surrogate}/gu, '');
}

/** Any text, made fit for a field of the protocol: bounded, with no NUL and no half of a surrogate pair. */
export function storable(text: string, maxCharacters = Infinity): string {
  const cut = text.length > maxCharacters ? `${text.slice(0, maxCharacters - 1)}…` : text;
  return cut.replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
}
