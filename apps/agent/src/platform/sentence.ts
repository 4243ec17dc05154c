import { LIMITS } from '@leeway/protocol';

/** Any text, made fit for a field of the protocol: bounded, with no NUL and no half of a surrogate pair. */
export function fitText(text: string, maxCharacters: number): string {
  const cut = text.length > maxCharacters ? `${text.slice(0, maxCharacters - 1)}…` : text;
  return cut.replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
}

export function sentence(text: string): string {
  return fitText(text, LIMITS.sentenceCharacters);
}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | null)?.message ?? String(error);
}
