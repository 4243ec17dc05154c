import { closeSync, fsyncSync, openSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { UserError } from '@leeway/home/user-error';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { type Entry, entrySchema, JOURNAL_VERSION } from './entry.js';

const storedSchema = z.object({ version: z.number(), entry: z.unknown().optional() });

/** An id comes from the hub, so it must not be able to name another folder. */
export function fileNameOf(id: string): string {
  return encodeURIComponent(id).replaceAll('.', '%2E');
}

export function writeEntry(file: string, entry: Entry): void {
  writeDurably(file, { version: JOURNAL_VERSION, entry });
}

export function writeDurably(file: string, value: unknown): void {
  writeFileAtomic.sync(file, JSON.stringify(value), { mode: 0o600 });
  syncFolder(dirname(file));
}

/** Null if it is missing or damaged. */
export function readEntry(file: string): Entry | null {
  const stored = readStored(file);
  if (stored && stored.version > JOURNAL_VERSION) {
    throw new UserError(`${file} was written by a newer Leeway, and is left untouched. Upgrade this one.`);
  }
  return entrySchema.safeParse(stored?.entry).data ?? null;
}

function readStored(file: string): z.infer<typeof storedSchema> | null {
  try {
    return storedSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return null;
  }
}

/** A file's name is part of its folder, and is not on the disk until that is. */
function syncFolder(folder: string): void {
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
