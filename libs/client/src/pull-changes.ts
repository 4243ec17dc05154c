import { basename } from 'node:path';
import { branchBeside, findBranch, moveBranch, obtain, OutOfReach, type Repository, unlessNo } from '@leeway/git';
import { UserError } from '@leeway/home/user-error';
import { isInTaskWorktree } from '@leeway/home/worktree-paths';
import type { Changes, Task } from '@leeway/protocol';
import { changesWords } from '@leeway/protocol/changes';
import { hasEnded } from '@leeway/protocol/task-status';
import { downloadArtifact } from './artifacts.js';
import type { HubClient } from './hub-client.js';

export interface Pulled {
  /** Whose changes they are: the task asked for, or the latest reply to it. */
  taskId: string;
  /** `beside`: its own branch could not be moved, so `branch` is another. */
  result: 'pulled' | 'already-here' | 'beside' | 'no-changes';
  branch: string | null;
  commit: string | null;
  words: string;
}

/** Makes a local branch of a task's changes, and of its replies'. No file, index or other branch is touched. */
export async function pullChanges(
  hub: HubClient,
  repository: Repository,
  id: string,
  env: NodeJS.ProcessEnv,
): Promise<Pulled> {
  const { tasks } = await hub.tasksInWorktreeOf(id);
  const task = tasks.find(({ changes }) => changes !== null);
  const unfinished = tasks.find(({ status }) => !hasEnded(status));
  if (!task?.changes) {
    if (unfinished) throw new UserError(`${unfinished.id} is still ${unfinished.status}, and has no changes yet.`);
    const stranded = tasks[0]?.worktree?.stranded;
    if (stranded) throw new UserError(`${id}: ${stranded}`);
    return { taskId: id, result: 'no-changes', branch: null, commit: null, words: `${id} made no changes.` };
  }
  const { changes } = task;
  await receive(hub, repository, task, changes);
  const { result, branch, why } = await placeBranch(repository, changes, env);
  const words = [
    `${branch}: ${tasks.at(-1)?.title ?? task.title} (${changesWords(changes)}).`,
    why,
    task.id !== id && `It includes the reply ${task.id}.`,
    task.status !== 'done' && hasEnded(task.status) && `The task is ${task.status}.`,
    unfinished && `${unfinished.id} is still ${unfinished.status}, so more may come.`,
    task.worktree?.stranded,
  ];
  return { taskId: task.id, result, branch, commit: changes.commit, words: words.filter(Boolean).join(' ') };
}

async function receive(
  hub: HubClient,
  repository: Repository,
  task: Task,
  { commit, bundles }: Changes,
): Promise<void> {
  if (bundles === null && (await repository.commitOf(commit)) === null) {
    throw new UserError(
      `${task.id}: ${task.worktree?.stranded ?? `Its changes are only on ${task.machine ?? 'its machine'}.`}`,
    );
  }
  const download = (id: string): Promise<Buffer> => downloadArtifact(hub, id);
  const advice = `Run this in a clone of the repository that ${task.id} worked in, after git fetch.`;
  await obtain(repository, [commit], { bundles: bundles ?? [], download }).catch((cause: unknown) => {
    throw cause instanceof OutOfReach ? new UserError(`${cause.message} ${advice}`, { cause }) : cause;
  });
  // A repository with no remote travels whole, so its bundle would go into any other without complaint.
  const isRelated =
    repository.shallow || (await unlessNo(repository.run(['merge-base', commit, 'HEAD'])).catch(() => true));
  if (!isRelated) throw new UserError(`${repository.top} shares no history with those changes. ${advice}`);
}

async function placeBranch(
  repository: Repository,
  { branch: name, commit }: Changes,
  env: NodeJS.ProcessEnv,
): Promise<{ result: Pulled['result']; branch: string; why?: string }> {
  const branch = await findBranch(repository, name);
  const inTaskWorktree = branch?.holder != null && isInTaskWorktree(env, branch.holder);
  // Git lets one worktree have a branch, and the owner may now want it. A reply takes it back if it is free.
  if (inTaskWorktree) {
    const head = `worktrees/${basename(branch.holder ?? '')}/HEAD`;
    await repository.run(['update-ref', '--no-deref', head, branch.tip, branch.tip]);
  }
  if (branch && branch.tip !== commit) {
    const beside = async (why: string): ReturnType<typeof placeBranch> => ({
      result: 'beside',
      branch: await branchBeside(repository, name, commit),
      why: `${name} ${why}, so it is left as it is. Merge this one into it.`,
    });
    if (await repository.contains(branch.tip, commit)) {
      return { result: 'already-here', branch: name, why: 'It was already here, and has later commits.' };
    }
    if (!(await repository.contains(commit, branch.tip))) return beside('has moved, with commits of its own');
    if (branch.holder !== null && !inTaskWorktree) return beside(`is checked out in ${branch.holder}`);
  }
  if (branch?.tip !== commit) await moveBranch(repository, name, commit, branch?.tip ?? null);
  return { result: 'pulled', branch: name };
}
