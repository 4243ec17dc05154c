import stripAnsi from 'strip-ansi';

/** As a terminal would leave it: no colour codes, and of a line redrawn with `\r`, only its last state. */
export function readableLog(text: string): string {
  const lastDrawn = (line: string): string => line.split('\r').findLast(Boolean) ?? '';
  return stripAnsi(text).split('\n').map(lastDrawn).join('\n');
}
