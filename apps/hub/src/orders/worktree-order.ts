import type { Database } from '@leeway/database';
import type { CarriedChanges, WorktreeOrder } from '@leeway/protocol';
import { innerPath } from '@leeway/home/projects';
import { runsOf, type TaskRow, type TaskSpec } from '../lifecycle/task-row.js';
import { type WorktreeRow, worktreeRows } from '../worktrees/worktree-rows.js';
import type { Reported } from '../worktrees/worktree-view.js';

/** What a machine needs to make a task's worktree, or to bring the one that it has up to date. */
export async function worktreeOrderOf(database: Database, task: TaskRow): Promise<WorktreeOrder | undefined> {
  const { id, spec, worktreeId } = task;
  if (worktreeId === null) return undefined;
  const earlier = worktreeId === id ? [] : await worktreeRows(database, { worktreeId, id: { not: id } });
  const changes = changesOf([task, ...earlier]);
  const last = runsOf(task).findLast(({ outcome }) => outcome !== null);
  return {
    id: worktreeId,
    base: spec.base ?? null,
    subfolder: spec.subfolder ?? null,
    after: changes ? [] : await workBefore(database, (earlier.at(-1) ?? task).after, spec),
    changes,
    incomplete: last?.outcome === 'lost' && last.worktree === null,
  };
}

/** Given the tasks newest first. */
function changesOf(tasks: Reported[]): CarriedChanges | null {
  const reports = tasks.flatMap(({ attempts }) => attempts.toReversed());
  const latest = reports.find(({ worktree }) => worktree?.changes)?.worktree?.changes;
  return latest ? { base: latest.base, commit: latest.commit, bundles: latest.bundles } : null;
}

/** One that changed nothing stands for those that it came after. */
async function workBefore(database: Database, after: string[], spec: TaskSpec): Promise<WorktreeOrder['after']> {
  const work: WorktreeOrder['after'] = [];
  const seen = new Set<string>();
  for (let ids = after; ids.length > 0;) {
    const tasks = await worktreeRows(database, { id: { in: ids }, worktreeId: { not: null } });
    for (const id of ids) seen.add(id);
    const further = new Set<string>();
    for (const task of tasks.toReversed()) {
      const isKnown = task.status === 'done' && sharesRepository(task, spec);
      const changes = isKnown ? changesOf([task]) : null;
      work.push({ id: task.worktreeId ?? task.id, changes });
      if (isKnown && !changes) for (const id of task.after) further.add(id);
    }
    ids = [...further].filter((id) => !seen.has(id));
  }
  return work;
}

/** Where this cannot tell, the machine still takes the changes if its own repository has them. */
function sharesRepository({ spec: one }: WorktreeRow, other: TaskSpec): boolean {
  if (one.base && one.base.commit === other.base?.commit) return true;
  if (one.cwd === undefined || other.cwd === undefined) return one.project === other.project;
  return (innerPath(one.cwd, other.cwd) ?? innerPath(other.cwd, one.cwd)) !== null;
}
