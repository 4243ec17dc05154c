import { Signal } from '../platform/signals.js';

export type MachinePart = 'status' | 'draining' | 'offer' | 'info' | 'load' | 'capacity';

/** Hear it with `on` to act once, or with `onAnyHub` to refresh a cache. `load` changes every few seconds. */
export const MACHINE_CHANGED = new Signal<{ machineId: string; parts: MachinePart[] }>('machine.changed');

/** The owner removed it. Its row stays, for the history of its tasks. */
export const MACHINE_REMOVED = new Signal<{ machineId: string }>('machine.removed');
