import { stripVTControlCharacters } from 'node:util';
import { LIMITS, storable } from '@leeway/protocol';
import type { z } from 'zod';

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
