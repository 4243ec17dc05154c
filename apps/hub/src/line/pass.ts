import type { Waiting } from '@leeway/protocol';
import { isDeepStrictEqual } from 'node:util';
import type { TaskEvent } from '../lifecycle/task-events.js';
import { isInLine, type TaskRow } from '../lifecycle/task-row.js';
import { judge } from './judge.js';
import { type Snapshot, type LineStep, taskOrder, workingIn } from './snapshot.js';

/**
 * One pass over the line, in its order. It changes nothing itself: the caller applies each step to the snapshot
 * before it takes the next. Only the first task of each lane is judged, so a long line costs no more than a short one.
 */
export function* passOverLine(snapshot: Snapshot, mostLanes = Infinity): Generator<LineStep> {
  const { tasks } = snapshot;
  const staying = yield* placeInOrder(snapshot, mostLanes);
  // Last, so that restating the reason of a long lane holds up nothing that could go.
  for (const [lane, event] of staying) {
    const [first] = tasks.by('lane', lane);
    if (!first || sameReason(first.waiting, event.waiting)) continue;
    for (const task of [...tasks.by('lane', lane)]) yield { task, event };
  }
}

/** Places all that can go, while `isWanted`. Answers with why each lane that it looked at stays. */
export function* placeInOrder(
  snapshot: Snapshot,
  mostLanes: number,
  isWanted: (task: TaskRow) => boolean = () => true,
): Generator<LineStep, Map<string, TaskEvent<'wait'>>> {
  const { tasks } = snapshot;
  const order = taskOrder(workingIn(tasks));
  const lastFirst = (lanes: string[]): string[] =>
    lanes
      .flatMap((lane) =>
        tasks
          .by('lane', lane)
          .slice(0, 1)
          .map((first) => ({ lane, first })),
      )
      .sort((one, other) => order(other.first, one.first))
      .map(({ lane }) => lane);

  const staying = new Map<string, TaskEvent<'wait'>>();
  let lanes = lastFirst(tasks.keys('lane'));
  for (let lane = lanes.pop(); lane !== undefined && staying.size < mostLanes; lane = lanes.pop()) {
    const [task] = tasks.by('lane', lane);
    if (!task) continue;
    if (!isWanted(task)) break;
    const event = judge(task, snapshot);
    if (event.type === 'wait') {
      staying.set(lane, event);
    } else {
      yield { task, event };
      yield* placeFollowers(task, snapshot);
      lanes = lastFirst([...lanes, lane]);
    }
  }
  return staying;
}

/** The rest of a task's batch, and what comes after it, go when it does. */
function* placeFollowers(placed: TaskRow, snapshot: Snapshot): Generator<LineStep> {
  const { tasks } = snapshot;
  const due = [...tasks.by('batch', placed.batchId), ...tasks.by('prerequisite', placed.id)];
  for (const { id } of due) {
    const task = tasks.get(id);
    if (!task || !isInLine(task)) continue;
    const event = judge(task, snapshot);
    if (event.type === 'wait') continue;
    yield { task, event };
    due.push(...tasks.by('prerequisite', id));
  }
}

/** An expected start is worked out again whenever it is read, so it is no reason to write. */
function sameReason(written: Waiting | null, next: Waiting): boolean {
  return written !== null && isDeepStrictEqual({ ...written, expectedAt: null }, { ...next, expectedAt: null });
}
