import type { TaskRequest } from '@leeway/protocol';
import type { Caller } from '../access/caller.js';
import { skipReason } from '../lifecycle/effects.js';
import type { TaskChange } from '../lifecycle/task-change.js';
import type { TaskRow } from '../lifecycle/task-row.js';
import { Refusal } from '../platform/refusal.js';
import { joinLine } from './admission.js';
import { continuationDraft, refuseIfUnfinished, requestsOf } from './continuation-draft.js';
import { leadOf } from './lead-of.js';
import { visibleTo } from './own-task.js';

/** Tasks and their retries, read together so that a long chain costs few queries. */
class RetryHistory {
  private readonly tasks = new Map<string, TaskRow>();
  /** By the id of the task that was retried. */
  private readonly retries = new Map<string, TaskRow>();

  constructor(private readonly change: TaskChange) {}

  async read(ids: string[]): Promise<void> {
    let found = await this.change.load({ id: { in: ids } });
    while (found.length > 0) {
      for (const task of found) this.add(task);
      found = await this.change.load({ continuesId: { in: found.map(({ id }) => id) }, continuesKind: 'retry' });
    }
  }

  add(task: TaskRow): void {
    this.tasks.set(task.id, task);
    if (task.continuesKind === 'retry') this.retries.set(task.continuesId ?? '', task);
  }

  latest(task: TaskRow): TaskRow {
    const retry = this.retries.get(task.id);
    return retry ? this.latest(retry) : task;
  }

  /** Each prerequisite, or the retry of one that did not succeed. One that has passed its retention is left out. */
  standInsFor({ after }: TaskRow): TaskRow[] {
    const prerequisites = after.flatMap((id) => this.tasks.get(id) ?? []);
    return prerequisites.map((task) => (task.status === 'done' ? task : this.latest(task)));
  }
}

/** Puts a task's retry in the line, and then those of the tasks behind it that wait for nothing else that failed. */
export async function joinRetries(change: TaskChange, task: TaskRow, caller: Caller): Promise<TaskRow[]> {
  const history = new RetryHistory(change);
  await history.read([task.id]);
  const first = history.latest(task);
  refuseIfUnfinished(first, 'retried');
  const skipped = await skippedBehind(change, first, caller);
  await history.read([...new Set([first, ...skipped].flatMap(({ id, after }) => [id, ...after]))]);
  const blocker = history.standInsFor(first).find(skipReason);
  if (blocker)
    throw new Refusal('cannot_run', `${skipReason(blocker) ?? ''}. Retry that one: leeway retry ${blocker.id}`);

  const due = [first, ...skipped.filter((each) => history.latest(each).id === each.id)];
  const requestOf = await requestsOf(change, due);
  const lead = await leadOf(change, caller);
  const retries: TaskRow[] = [];
  for (const earlier of due) {
    const after = history.standInsFor(earlier);
    if (after.some(skipReason)) continue;
    const request = asAmended(requestOf(earlier), earlier);
    const continuing = { earlier, kind: 'retry' as const, request, session: earlier.spec.session };
    const retry = await joinLine(change, {
      ...continuationDraft(change, continuing, lead),
      after: after.map(({ id }) => id),
    });
    history.add(retry);
    retries.push(retry);
  }
  return retries;
}

/** A change of priority, and Start now, are part of what a task asks. */
function asAmended(request: TaskRequest, { priority, notBefore }: TaskRow): TaskRequest {
  return {
    ...request,
    ...(priority !== (request.priority ?? 'normal') && { priority }),
    ...(notBefore === null && { notBefore: undefined }),
  };
}

/** Oldest first, which is also prerequisites first. */
async function skippedBehind(change: TaskChange, task: TaskRow, caller: Caller): Promise<TaskRow[]> {
  const origins = await originsOf(change, task);
  const chainIds = origins.flatMap(({ chainId }) => chainId ?? []);
  const ahead = new Set(origins.map(({ id }) => id));
  const skipped = await change.load({ chainId: { in: chainIds }, status: 'skipped', ...visibleTo(caller) });
  const behind: TaskRow[] = [];
  for (const each of skipped) {
    if (ahead.has(each.id) || !each.after.some((id) => ahead.has(id))) continue;
    ahead.add(each.id);
    behind.push(each);
  }
  return behind;
}

/** A task, and those that it is a retry of. */
async function originsOf(change: TaskChange, task: TaskRow): Promise<TaskRow[]> {
  const earlier = task.continuesKind === 'retry' ? await change.find(task.continuesId ?? '') : undefined;
  return earlier ? [task, ...(await originsOf(change, earlier))] : [task];
}
