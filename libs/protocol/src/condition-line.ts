import { durationWords } from './durations.js';
import type { Task, TaskCondition } from './tasks.js';
import { waitingLine } from './waiting-line.js';

/** A 0.1.0 hub states no condition. */
type Shown = Pick<Task, 'status' | 'waiting' | 'reason'> & { condition?: TaskCondition };

const HIDDEN_BY_STATUS: TaskCondition['state'][] = ['stopping', 'unheard', 'silent'];

/** What a task's status alone would hide, if anything. */
export function troubleOf({ condition }: Shown): TaskCondition['state'] | undefined {
  return HIDDEN_BY_STATUS.find((state) => state === condition?.state);
}

/** Why a task stands as it does, with any time in it counted from now. */
export function conditionLine(task: Shown, nowMs: number): string | null {
  const { condition, waiting, reason } = task;
  if (!condition || !troubleOf(task)) return waiting ? waitingLine(waiting, nowMs) : reason;
  if (condition.since === null) return condition.words;
  const ago = durationWords(Math.max(0, nowMs - Date.parse(condition.since)));
  return `${condition.words ?? condition.label} · last heard ${ago} ago`;
}
