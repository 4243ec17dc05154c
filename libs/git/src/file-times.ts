import { isUtf8 } from 'node:buffer';
import { execFile } from 'node:child_process';
import { lstat, lutimes } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { SECOND_MS } from '@leeway/protocol/durations';
import type { Repository } from './repository.js';

/** Few enough to name on a command line. It also ends the search early in a `node_modules`. */
const MOST_LISTED_BYTES = 16 * 1024;

/** The time by a work tree's own file system, whose clock may be coarser than this process's, or another host's. */
export async function nowIn({ top }: Repository): Promise<number> {
  const file = join(top, '.git');
  await lutimes(file, new Date(), new Date());
  return (await lstat(file)).ctimeMs;
}

/**
 * The files written at that time or later, by their `ctime`, which no program can set. Null if they cannot be listed.
 * Only GNU's `find` takes these options, which is as well: some others compare whole seconds.
 */
export async function writtenSince({ top }: Repository, sinceMs: number): Promise<string[] | null> {
  const justBefore = `@${((sinceMs - 1) / SECOND_MS).toFixed(6)}`;
  const search = ['.', '-newerct', justBefore, '!', '-type', 'd', '-printf', '%P\\0'];
  const options = { cwd: top, env: {}, encoding: 'buffer', maxBuffer: MOST_LISTED_BYTES } as const;
  const found = await promisify(execFile)('/usr/bin/find', search, options).catch(() => null);
  return found && isUtf8(found.stdout) ? found.stdout.toString().split('\0').slice(0, -1) : null;
}
