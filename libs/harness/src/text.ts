import { stripVTControlCharacters } from 'node:util';
import { LIMITS, storable } from '@leeway/protocol';
import type { z } from 'zod';

const QUOTED_CHARACTERS = 60;
const MOST_LISTED = 5;

export function oneLine(text: string, maxCharacters: number = LIMITS.sentenceCharacters): string {
  return storable(stripVTControlCharacters(text).replace(/\s+/g, ' ').trim(), maxCharacters);
}

export function nameOf(text: string): string {
  return oneLine(text, LIMITS.nameCharacters) || 'unnamed';
}

/** A command or a description, short enough for several to fit one sentence. */
export function inQuotes(text: string): string {
  const line = oneLine(text);
  return `“${line.length > QUOTED_CHARACTERS ? `${oneLine(line, QUOTED_CHARACTERS)}…` : line}”`;
}

/** "a, b or c". Each once, and only the first few. */
export function listWords(items: readonly string[], conjunction: 'and' | 'or'): string {
  const distinct = [...new Set(items)];
  const rest = distinct.length - MOST_LISTED;
  const shown = rest > 0 ? [...distinct.slice(0, MOST_LISTED), `${rest} more`] : distinct;
  return new Intl.ListFormat('en-GB', { type: conjunction === 'or' ? 'disjunction' : 'conjunction' }).format(shown);
}

/** Null unless the text is JSON of this shape. */
export function parseJson<Shape>(text: string, schema: z.ZodType<Shape>): Shape | null {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}
