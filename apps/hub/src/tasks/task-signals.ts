import { Signal } from '../platform/signals.js';

/** A task changed, or its log grew. */
export const TASK_NEWS = new Signal<{ taskId: string; ended: boolean }>('task.news');

/** Something happened that may let a waiting task go somewhere. */
export const PLACES_OPENED = new Signal<null>('task.places-opened');
