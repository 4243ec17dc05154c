import { LIMITS, storable } from '@leeway/protocol';

export function sentence(text: string): string {
  return storable(text, LIMITS.sentenceCharacters);
}

export function messageOf(error: unknown): string {
  return (error as Partial<Error> | null)?.message ?? String(error);
}
