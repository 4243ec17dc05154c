import { Signal } from '../platform/signals.js';

/** A task changed, or else its log grew. */
export const TASK_NEWS = new Signal<{ taskId: string; changed: boolean }>('task.news');

/** Something happened that may let a waiting task go somewhere. */
export const LINE_MAY_MOVE = new Signal<null>('task.line-may-move');
