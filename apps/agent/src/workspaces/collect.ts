import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { type Repository, settleHead, stageAll } from '@leeway/git';
import { branchOf } from '@leeway/protocol';
import { pointAtGitDir } from './git-link.js';
import { workOutsideCommits } from './uncarried.js';
import type { OpenRepository, WorktreeRecord } from './worktree-records.js';

interface Parent {
  commit: string;
  tree: string;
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
  await Promise.all([removeLocks(worktree, branchOf(record.id)), pointAtGitDir(record.checkout)]);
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
  return { ...record, commit, uncarried: [...refused, ...(await workOutsideCommits(record, worktree, open))] };
}

/** The task's own commits are kept as they are, unless they have left its base behind. */
async function latestToKeep({ base, commit }: WorktreeRecord, worktree: Repository): Promise<string> {
  const head = await worktree.commitOf('HEAD');
  return head !== null && (head === commit || (await worktree.contains(head, base))) ? head : commit;
}

async function parentAt(commit: string, worktree: Repository): Promise<Parent> {
  return { commit, tree: await worktree.text(['rev-parse', `${commit}^{tree}`]) };
}

/** A git that was killed leaves them. */
async function removeLocks({ checkout: { gitDir }, commonDir }: Repository, branch: string): Promise<void> {
  const locks = [
    join(gitDir, 'index.lock'),
    join(gitDir, 'HEAD.lock'),
    join(commonDir, 'refs/heads', `${branch}.lock`),
  ];
  await Promise.all(locks.map((lock) => rm(lock, { force: true })));
}
