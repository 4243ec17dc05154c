import type { TaskChange } from '../lifecycle/task-change.js';
import type { TaskRow } from '../lifecycle/task-row.js';
import { passOverLine, placeInOrder } from './pass.js';
import { type LineStep, taskOrder, workingIn } from './snapshot.js';

/** A transaction's worth, so that a long line never holds up a request. A review does the rest. */
const MOST_STEPS = 200;
const MOST_LANES_IN_A_REQUEST = 20;

/** Says whether there may be more. */
export function applySome(change: TaskChange, steps: Iterable<LineStep>): boolean {
  let applied = 0;
  for (const { task, event } of steps) {
    change.apply(task, event);
    if (++applied === MOST_STEPS) return true;
  }
  return false;
}

/** Fills the places that a change has opened, in its own transaction. */
export function advanceLine(change: TaskChange): void {
  const isCutShort = applySome(change, passOverLine(change, MOST_LANES_IN_A_REQUEST));
  change.lineMayMove = isCutShort || change.tasks.keys('lane').length > MOST_LANES_IN_A_REQUEST;
}

/** Before a new task takes a place, those that come before it may. */
export function placeThoseAhead(change: TaskChange, task: TaskRow): void {
  const order = taskOrder(workingIn(change.tasks));
  const isAhead = (other: TaskRow): boolean => order(other, change.latest(task)) < 0;
  applySome(change, placeInOrder(change, MOST_LANES_IN_A_REQUEST, isAhead));
}
