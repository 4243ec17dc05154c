import type { Repository } from './repository.js';

export interface Branch {
  tip: string;
  /** The work tree that has it checked out. */
  holder: string | null;
}

export async function findBranch(repository: Repository, name: string): Promise<Branch | null> {
  const format = '--format=%(refname)%00%(objectname)%00%(worktreepath)';
  const [ref, tip = '', holder] = (await repository.text(['for-each-ref', format, `refs/heads/${name}`])).split('\0');
  return ref === `refs/heads/${name}` ? { tip, holder: holder || null } : null;
}

/** Fails if the branch is no longer at `from`, where null means that it did not exist. */
export async function moveBranch(repository: Repository, name: string, to: string, from: string | null): Promise<void> {
  await repository.run(['update-ref', '-m', 'leeway', `refs/heads/${name}`, to, from ?? '']);
}

/** Keeps a commit on a branch of its own, beside `name`, and answers with that branch. */
export async function branchBeside(repository: Repository, name: string, commit: string): Promise<string> {
  const beside = `${name}-${commit.slice(0, 7)}`;
  if (!(await findBranch(repository, beside))) await moveBranch(repository, beside, commit, null);
  return beside;
}

/**
 * Points a work tree's HEAD at a commit, and touches no file. It goes on the branch, unless that is checked out
 * elsewhere or has commits of its own: a branch that its owner has taken over is never moved.
 */
export async function settleHead(worktree: Repository, name: string, commit: string): Promise<void> {
  const branch = await findBranch(worktree, name);
  if (branch?.holder === worktree.top) {
    if (branch.tip !== commit) await moveBranch(worktree, name, commit, branch.tip);
  } else if (!branch || (branch.holder === null && (await worktree.contains(commit, branch.tip)))) {
    await moveBranch(worktree, name, commit, branch?.tip ?? null);
    await worktree.run(['symbolic-ref', 'HEAD', `refs/heads/${name}`]);
  } else {
    await worktree.run(['update-ref', '--no-deref', 'HEAD', commit]);
  }
}

/** Puts a new work tree, whose HEAD is `commit`, on its branch. Unless that is there already, one command does it. */
export async function startBranch(worktree: Repository, name: string, commit: string): Promise<void> {
  await worktree
    .run(['switch', '--quiet', '--no-track', '--create', name])
    .catch(() => settleHead(worktree, name, commit));
}
