/** `slice`, less half a character at either end, which neither PostgreSQL nor a model's API accepts. */
export function excerpt(text: string, start: number, end?: number): string {
  return text.slice(start, end).replace(/\p{Surrogate}/gu, '');
}
