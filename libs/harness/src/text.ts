import { stripVTControlCharacters } from 'node:util';
import { LIMITS } from '@leeway/protocol';
import type { z } from 'zod';

/** Text that the hub will accept: within a length, and without NUL or half a surrogate pair. */
export function storable(text: string, maxCharacters: number): string {
  const clipped = text.length > maxCharacters ? `${text.slice(0, maxCharacters - 1)}…` : text;
  return clipped.replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
}

export function oneLine(text: string, maxCharacters: number = LIMITS.sentenceCharacters): string {
  return storable(stripVTControlCharacters(text).replace(/\s+/g, ' ').trim(), maxCharacters);
}

export function nameOf(text: string): string {
  return oneLine(text, LIMITS.nameCharacters) || 'unnamed';
}

/** Null unless the text is JSON of this shape. */
export function parseJson<Shape>(text: string, schema: z.ZodType<Shape>): Shape | null {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
