import { Signal } from '../platform/signals.js';

export const WAKES_STORED = new Signal<{ leadIds: string[] }>('wakes.stored');

/** Something new happened, whether or not any lead was there to hear of it. */
export const NOTICES_STORED = new Signal<null>('notices.stored');
