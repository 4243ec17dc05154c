import { existsSync, lstatSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isDirty, isUnder, type Repository, untrackedFiles } from '@leeway/git';
import { isThere, pointAtGitDir } from './git-link.js';
import type { OpenRepository, WorktreeRecord } from './worktree-records.js';

/** The paths of work in a worktree that its commits never take, though git could. */
export async function workOutsideCommits(
  record: WorktreeRecord,
  worktree: Repository,
  open: OpenRepository,
): Promise<string[]> {
  return (await Promise.all([editedCopies(record, worktree), editedSubmodules(record, open)])).flat();
}

/** Nothing that was copied in is committed, since it may be private, but an edit or a new file there is still work. */
async function editedCopies(record: WorktreeRecord, worktree: Repository): Promise<string[]> {
  if (record.copied.length === 0 || !record.ready) return [];
  const [isCopied, isSetUp] = [isUnder(record.copied), isUnder(record.madeBySetup)];
  const readyAtMs = record.setUpAtMs ?? record.checkedOutAtMs ?? Infinity;
  const isNew = (path: string): boolean =>
    !record.copied.includes(path) && !isSetUp(path) && !lstatSync(join(record.source, path), { throwIfNoEntry: false });
  const isEdited = (path: string): boolean => {
    const file = join(worktree.top, path);
    return existsSync(file) && lstatSync(file).isFile() && lstatSync(file).mtimeMs > readyAtMs;
  };
  // What git ignores within a copied folder is left out, since caches there change with every run.
  const paths = new Set([...record.copied, ...(await untrackedFiles(worktree)).filter(isCopied)]);
  return [...paths].filter((path) => isNew(path) || isEdited(path));
}

/** A submodule is another repository, so no commit of this one holds what was done in it. */
async function editedSubmodules(record: WorktreeRecord, open: OpenRepository): Promise<string[]> {
  const edited: string[] = [];
  for (const { path, commit, checkout } of record.submodules) {
    if (checkout && isThere(checkout)) {
      await pointAtGitDir(checkout);
      const submodule = (await open(join(record.source, path))).in(checkout);
      if ((await submodule.commitOf('HEAD')) !== commit || (await isDirty(submodule, []))) edited.push(`${path}/`);
    } else if ((await readdir(join(record.checkout.top, path)).catch(() => [])).length > 0) {
      edited.push(`${path}/`);
    }
  }
  return edited;
}
