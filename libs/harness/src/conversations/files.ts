import { open, stat } from 'node:fs/promises';
import type { z } from 'zod';
import type { Profile } from '../harness.js';
import { parseJson } from '../text.js';
import type { Conversation } from './conversations.js';

/** Room for a turn's last words and the bookkeeping after them. */
const TAIL_BYTES = 1024 * 1024;

export interface Copy {
  profile: Profile;
  file: string;
}

/** The lines that fit the schema. A transcript that has gone, or cannot be read, has none. */
export async function* entriesIn<Entry>(file: string, schema: z.ZodType<Entry>, start = 0): AsyncGenerator<Entry> {
  const handle = await open(file).catch(() => null);
  try {
    for await (const line of handle?.readLines({ start }) ?? []) {
      const entry = parseJson(line, schema);
      if (entry) yield entry;
    }
  } finally {
    await handle?.close();
  }
}

export async function lastEntryIn<Entry>(file: string, schema: z.ZodType<Entry>): Promise<Entry | undefined> {
  const size = (await stat(file).catch(() => null))?.size ?? 0;
  let last: Entry | undefined;
  for await (const entry of entriesIn(file, schema, Math.max(0, size - TAIL_BYTES))) last = entry;
  return last;
}

export async function firstEntryIn<Entry>(file: string, schema: z.ZodType<Entry>): Promise<Entry | undefined> {
  for await (const entry of entriesIn(file, schema)) return entry;
  return undefined;
}

/** Opens each file only when the caller asks for more, since a profile may hold thousands. */
export async function* newestCopies(
  copies: readonly Copy[],
  only: { id?: string; cwd?: string },
  describe: (copy: Copy & { id: string }) => Promise<Pick<Conversation, 'cwd' | 'title' | 'headless'> | undefined>,
): AsyncGenerator<Conversation> {
  const dated = await Promise.all(
    copies.flatMap((copy) => {
      const id = /([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/.exec(copy.file)?.[1];
      if (!id || id !== (only.id ?? id)) return [];
      return stat(copy.file).then(
        ({ mtimeMs }) => [{ ...copy, id, updatedAtMs: mtimeMs }],
        () => [],
      );
    }),
  );
  const seen = new Set<string>();
  for (const copy of dated.flat().sort((one, other) => other.updatedAtMs - one.updatedAtMs)) {
    if (seen.has(copy.id)) continue;
    seen.add(copy.id);
    const about = await describe(copy);
    if (about && about.cwd === (only.cwd ?? about.cwd)) yield { ...copy, ...about };
  }
}
