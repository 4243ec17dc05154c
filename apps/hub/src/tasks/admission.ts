import { LIMITS, type Task } from '@leeway/protocol';
import { skipReason } from '../lifecycle/effects.js';
import type { NewTask, TaskChange } from '../lifecycle/task-change.js';
import { isInLine, type TaskRow } from '../lifecycle/task-row.js';
import { presentTask } from '../lifecycle/task-view.js';
import { placeThoseAhead } from '../line/advance.js';
import { ExpectedStarts } from '../line/expected-starts.js';
import { decideFor, judge, verdictOn } from '../line/judge.js';
import { narrowingOf } from '../placement/narrowing.js';
import { Refusal } from '../platform/refusal.js';
import { joinChain, prerequisitesOf } from './chains.js';

/** Puts a task at the end of the line. Join all that come together, then `admit` them. */
export async function joinLine(change: TaskChange, draft: NewTask): Promise<TaskRow> {
  if (change.tasks.count.unfinished >= LIMITS.unfinishedTasks) {
    throw new Refusal(
      'queue_full',
      `At most ${LIMITS.unfinishedTasks} tasks may be unfinished. Wait for some, or stop some.`,
    );
  }
  const task = change.create(draft);
  if (task.after.length > 0) await joinChain(change, task);
  return change.latest(task);
}

/** Gives each new task a place or a reason to wait, or refuses them all if one could never run. */
export async function admit(change: TaskChange, tasks: readonly TaskRow[]): Promise<void> {
  const hasOthers = change.tasks.count.inLine > tasks.length;
  for (const each of tasks) {
    const task = change.latest(each);
    if (!isInLine(task)) continue;
    const reason = (await prerequisitesOf(change, task)).map(skipReason).find(Boolean);
    if (reason) change.apply(task, { type: 'skip', reason });
    else place(change, task, hasOthers);
  }
}

/** New tasks as they will be committed, for an answer that is stored with them. */
export async function presentAdmitted(change: TaskChange, tasks: readonly TaskRow[]): Promise<Task[]> {
  await change.write();
  const machines = change.machines.all();
  return tasks
    .map((task) => change.latest(task))
    .map((task) => ({ ...presentTask(task), narrowed: narrowingOf(task, machines, change.permissionAskedBy(task)) }));
}

function place(change: TaskChange, task: TaskRow, othersWait: boolean): void {
  const decision = decideFor(task, change);
  if (decision.refusal) throw new Refusal(decision.refusal.code, decision.refusal.detail);
  let verdict: ReturnType<typeof judge> = verdictOn(task, decision, change);
  if (verdict.type === 'offer' && othersWait) {
    // The place may be another's by right.
    placeThoseAhead(change, task);
    if (!isInLine(change.latest(task))) return;
    verdict = judge(change.latest(task), change);
  }
  const judged = change.apply(task, verdict);
  if (verdict.type === 'wait')
    change.apply(task, { type: 'wait', waiting: new ExpectedStarts(change).for(judged, verdict.waiting) });
}
