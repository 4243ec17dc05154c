import { Signal } from '../platform/signals.js';

export type MachinePart = 'status' | 'draining' | 'offer' | 'info' | 'load' | 'capacity';

/** Whether the accounts on a machine may have come within reach, or gone out of it. */
export function changesReach(parts: MachinePart[]): boolean {
  return parts.includes('status') || parts.includes('draining');
}

/** Hear it with `on` to act once, or with `onAnyHub` to refresh a cache. `load` changes every few seconds. */
export const MACHINE_CHANGED = new Signal<{ machineId: string; parts: MachinePart[] }>('machine.changed');

/** The owner removed it. Its row stays, for the history of its tasks. */
export const MACHINE_REMOVED = new Signal<{ machineId: string }>('machine.removed');

/** An agent was turned away, because its home is a copy of this machine's. */
export const COPY_REFUSED = new Signal<{ machineId: string; agentId: string | null }>('machine.copy-refused');

/** Its agent has come with a new journal. What was offered to the old one may have started there. */
export const JOURNAL_REPLACED = new Signal<{ machineId: string }>('machine.journal-replaced');
