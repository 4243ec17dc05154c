import { UserError } from '@leeway/home/user-error';
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { BACKUP_FORMAT, BACKUP_VERSION, type BackupHeader, type BackupLine } from './format.js';

export interface Backup {
  header: BackupHeader;
  /** Throws before it ends if the file is damaged or cut short. */
  slices: AsyncIterable<{ table: string; rows: string[] }>;
}

export async function readBackup(file: string): Promise<Backup> {
  const lines = jsonLines(file);
  const header = (await lines.next()).value as Partial<BackupHeader> | undefined;
  if (header?.format !== BACKUP_FORMAT) throw new UserError(`${file} is not a Leeway backup.`);
  if (header.version !== BACKUP_VERSION) throw new UserError(`${file} was written by a newer Leeway: upgrade Leeway.`);
  return { header: header as BackupHeader, slices: untilEndMark(lines as AsyncIterable<BackupLine>, file) };
}

async function* jsonLines(file: string): AsyncGenerator<unknown, undefined> {
  try {
    // A failure of either stream reaches the loop below.
    const input = pipeline(createReadStream(file), createGunzip(), () => undefined);
    for await (const line of createInterface({ input })) yield JSON.parse(line);
  } catch (cause) {
    throw new UserError(`${file} cannot be read as a backup (${(cause as Error).message}). Nothing was changed.`, {
      cause,
    });
  }
}

async function* untilEndMark(lines: AsyncIterable<BackupLine>, file: string): Backup['slices'] {
  let isWhole = false;
  // Reading past the mark lets gzip check its sum.
  for await (const line of lines) {
    if ('end' in line) isWhole = true;
    else yield line;
  }
  if (!isWhole) throw new UserError(`${file} was cut short. Nothing was changed.`);
}
