import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Checkout } from '@leeway/git';
import { realFolder } from '../platform/allowed-folders.js';

/** Both the work tree and its git folder. */
export function isThere({ top, gitDir }: Checkout): boolean {
  return realFolder(top) === top && realFolder(gitDir) !== null;
}

/** Undoes what a task may have done to `.git`, which the owner's git would obey. */
export async function pointAtGitDir({ top, gitDir }: Checkout): Promise<void> {
  await rm(join(top, '.git'), { recursive: true, force: true });
  await writeFile(join(top, '.git'), `gitdir: ${gitDir}\n`);
}
