import { durationWords, type Machine, MINUTE_MS } from '@leeway/protocol';
import type { Need } from './need.js';

/** What runs on a machine or is next to, as the hub counts it. */
export interface Workload {
  attempts: number;
  minutes: number;
}

export const NO_WORKLOAD: Workload = { attempts: 0, minutes: 0 };

export interface RoomEstimate {
  /** 0 when it has room now. */
  startsInMinutes: number;
  /** Its workload for each place it has. */
  fullness: number;
  words: string;
}

/** A guess for a machine that is busy with work that is not Leeway's, whose end cannot be known. */
const BUSY_MINUTES = 10;

/** One, until the machine has said: what it is given on a higher guess would stay there. */
export function placesOn({ capacity }: Machine): number {
  return Math.max(1, capacity?.atOnce ?? 1);
}

/** When a machine could start one more task. It counts the hub's own offers, which no report shows yet. */
export function roomOn(machine: Machine, { attempts, minutes }: Workload, need: Need): RoomEstimate {
  const { id, load } = machine;
  const atOnce = placesOn(machine);
  const fullness = attempts / atOnce;
  // With nothing working, a machine starts a task however big it is.
  const lacksMemory =
    attempts > 0 && load !== null && load.budget.memoryMiB - load.committed.memoryMiB < need.memoryMiB;
  const mustEnd = Math.max(attempts - atOnce + 1, lacksMemory || need.leftFrom === id ? 1 : 0);
  const lineMinutes = (mustEnd / atOnce) * (attempts > 0 ? minutes / attempts : 1);
  const startsInMinutes = Math.ceil(lineMinutes + (load?.heldBy ? BUSY_MINUTES : 0));

  if (load?.heldBy) return { startsInMinutes, fullness, words: `new work waits (${load.heldBy})` };
  if (startsInMinutes === 0) return { startsInMinutes, fullness, words: 'room now' };
  const wait = durationWords(startsInMinutes * MINUTE_MS);
  return { startsInMinutes, fullness, words: `room in about ${wait}, with ${attempts} ahead of it` };
}
