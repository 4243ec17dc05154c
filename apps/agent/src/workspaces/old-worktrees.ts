import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Repository, unlessNo } from '@leeway/git';
import { OLD_WORKTREES_FOLDER } from '@leeway/home/worktree-paths';
import { isThere } from './git-link.js';
import type { WorktreeRecord } from './worktree-records.js';

/** The worktree that 0.1.0 made for a task that was unfinished at the upgrade. It is used where it lies. */
export async function oldWorktree(id: string, folder: string, source: Repository): Promise<WorktreeRecord | undefined> {
  const checkout = { top: join(folder, OLD_WORKTREES_FOLDER, id), gitDir: join(source.commonDir, 'worktrees', id) };
  // Git writes the index once every file is in place.
  if (!isThere(checkout) || !existsSync(join(checkout.gitDir, 'index'))) return undefined;
  const commit = await source.in(checkout).text(['rev-parse', 'HEAD']);
  const base = (await unlessNo(source.text(['merge-base', 'HEAD', commit]))) ?? commit;
  const nothingElse = { copied: [], madeBySetup: [], submodules: [], uncarried: [], notes: [] };
  return { id, source: source.top, checkout, origin: base, base, commit, ready: true, ...nothingElse };
}
