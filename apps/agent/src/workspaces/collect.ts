import { lstatSync } from 'node:fs';
import { readdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Checkout, isDirty, isUnder, type Repository, settleHead, stageAll, untrackedFiles } from '@leeway/git';
import { branchOf } from '@leeway/protocol';
import { realFolder } from '../platform/allowed-folders.js';
import type { OpenRepository, WorktreeRecord } from './worktree-records.js';

interface Parent {
  commit: string;
  tree: string;
}

export function isThere({ top, gitDir }: Checkout): boolean {
  return realFolder(top) === top && realFolder(gitDir) !== null;
}

export function leftOutOf({ copied, madeBySetup }: WorktreeRecord): string[] {
  return [...copied, ...madeBySetup];
}

/** Commits what is in the worktree. Done twice, it adds nothing. */
export async function collect(
  record: WorktreeRecord,
  message: string,
  source: Repository,
  open: OpenRepository,
): Promise<WorktreeRecord> {
  const worktree = source.in(record.checkout);
  await repair(worktree, branchOf(record.id));
  const commitOn = async (parent: Parent, tree: string): Promise<string> =>
    tree === parent.tree
      ? parent.commit
      : worktree.text(['commit-tree', '--no-gpg-sign', '-p', parent.commit, tree], { input: message });

  const [{ tree, refused }, parent] = await Promise.all([
    stageAll(worktree, leftOutOf(record), record.checkedOutAtMs),
    latestToKeep(record, worktree).then((commit) => parentAt(commit, worktree)),
  ]);
  let commit = await commitOn(parent, tree);
  // The task's own commits are not kept if they hold a copied file.
  const copied = record.copied.map((path) => `:(literal)${path}`);
  const leaks = ['rev-list', '-1', '--full-history', commit, `^${record.commit}`, '--', ...copied];
  if (copied.length > 0 && (await worktree.text(leaks)) !== '') {
    await worktree.run(['reset', '--quiet', record.commit, '--', ...copied]);
    commit = await commitOn(await parentAt(record.commit, worktree), await worktree.text(['write-tree']));
  }
  await settleHead(worktree, branchOf(record.id), commit);
  const elsewhere = await Promise.all([addedToCopies(record, worktree), editedSubmodules(record, open)]);
  return { ...record, commit, uncarried: [...refused, ...elsewhere.flat()] };
}

/** The task's own commits are kept as they are, unless they have left its base behind. */
async function latestToKeep({ base, commit }: WorktreeRecord, worktree: Repository): Promise<string> {
  const head = await worktree.commitOf('HEAD');
  return head !== null && (head === commit || (await worktree.contains(head, base))) ? head : commit;
}

async function parentAt(commit: string, worktree: Repository): Promise<Parent> {
  return { commit, tree: await worktree.text(['rev-parse', `${commit}^{tree}`]) };
}

/** Nothing in a copied folder is committed, since it may be private, but a new file there is still work. */
export async function addedToCopies(record: WorktreeRecord, worktree: Repository): Promise<string[]> {
  if (record.copied.length === 0) return [];
  const [isCopied, isSetUp] = [isUnder(record.copied), isUnder(record.madeBySetup)];
  const isNew = (path: string): boolean => !lstatSync(join(record.source, path), { throwIfNoEntry: false });
  return (await untrackedFiles(worktree)).filter(
    (path) => isCopied(path) && !record.copied.includes(path) && !isSetUp(path) && isNew(path),
  );
}

/** Undoes what a task may have done to `.git`, which the owner's git would obey, and a killed git's locks. */
async function repair({ checkout: { top, gitDir }, commonDir }: Repository, branch: string): Promise<void> {
  const locks = [
    join(gitDir, 'index.lock'),
    join(gitDir, 'HEAD.lock'),
    join(commonDir, 'refs/heads', `${branch}.lock`),
  ];
  await Promise.all(locks.map((lock) => rm(lock, { force: true })));
  await pointAtGitDir({ top, gitDir });
}

async function pointAtGitDir({ top, gitDir }: Checkout): Promise<void> {
  await rm(join(top, '.git'), { recursive: true, force: true });
  await writeFile(join(top, '.git'), `gitdir: ${gitDir}\n`);
}

/** A submodule is another repository, so no commit of this one holds what was done in it. */
export async function editedSubmodules(record: WorktreeRecord, open: OpenRepository): Promise<string[]> {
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
