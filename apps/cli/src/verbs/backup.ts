import { downloadBackup } from '@leeway/client/download';
import { findHub } from '@leeway/client/find-hub';
import { UserError } from '@leeway/home/user-error';
import type { Command } from 'commander';
import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';

export const examples = ['leeway backup', 'leeway backup nightly.gz --force'];

export function define(command: Command): void {
  command
    .argument('[file]', 'where to write it (default: a dated file in this folder)')
    .option('--force', 'overwrite the file if it exists')
    .action(async (named: string | undefined, { force }: { force?: boolean }) => {
      const file = named ?? `leeway-${new Date().toISOString().slice(0, 19).replaceAll(':', '')}.gz`;
      if (!force && existsSync(file)) throw new UserError(`${file} exists. Name another file, or add --force.`);
      await withProgress('Backing up', async () => save(await downloadBackup(await findHub(process.env)), file));
      say(`Saved ${file}. Keep it private: it holds prompts, logs and the hub's keys.`);
    });
}

/** Under another name until it is whole, so that a failure never spoils the backup before it. */
async function save(backup: Readable, file: string): Promise<void> {
  const draft = `${file}.${process.pid}.part`;
  try {
    await pipeline(backup, createWriteStream(draft, { mode: 0o600, flush: true }));
    await rename(draft, file);
  } catch (cause) {
    await rm(draft, { force: true });
    throw new UserError(`The backup was not saved to ${file} (${(cause as Error).message}).`, { cause });
  }
}
