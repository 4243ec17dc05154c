import { HOUR_MS, type Machine, MINUTE_MS } from '@leeway/protocol';
import type { SeatOption, SeatWant } from '../hires/seat-choices.js';
import type { AttemptRow, TaskRow } from '../lifecycle/task-row.js';
import { placesOn, type Workload } from '../placement/room.js';
import { seatWantOf } from '../placement/task-need.js';
import { Refusal } from '../platform/refusal.js';
import type { Snapshot } from './snapshot.js';

/** Work that an account cannot take for longer than a session must not leave its quota to expire. */
const GIVES_WAY_WITHIN_MS = 5 * HOUR_MS;
/** Each costs a ranking. */
const MOST_LANES_ASKED = 5;
/** After this, what was spare when it was offered may not be. */
const OFFER_LASTS_MS = 15 * MINUTE_MS;

export const isSpare = ({ priority }: TaskRow): boolean => priority === 'spare';

/** Spare work keeps off the accounts that other work is waiting for. */
export function spareWantOf(task: TaskRow, snapshot: Snapshot): SeatWant['spare'] {
  if (!isSpare(task)) return undefined;
  const { tasks, now } = snapshot;
  const awaited = tasks
    .keys('lane')
    .flatMap((lane) => tasks.by('lane', lane).slice(0, 1))
    .filter((other) => !isSpare(other) && other.waiting?.reason === 'quota')
    .slice(0, MOST_LANES_ASKED)
    .flatMap((other) => optionsFor(other, snapshot))
    .filter(({ retryAt }) => retryAt !== undefined && Date.parse(retryAt) - now.getTime() <= GIVES_WAY_WITHIN_MS);
  return { awaitedAccountIds: new Set(awaited.map(({ choice }) => choice.accountId)) };
}

function optionsFor(task: TaskRow, { bookings }: Snapshot): SeatOption[] {
  try {
    return bookings.choices({ ...seatWantOf(task), cwd: task.spec.cwd, machineId: task.spec.machineId }).options;
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

/** Spare work takes only a place that is free now, and never all of a machine's places. */
export function hasSparePlace(machine: Machine, workload: Workload, there: readonly TaskRow[]): boolean {
  const places = placesOn(machine);
  return !machine.load?.heldBy && workload.attempts < places && there.filter(isSpare).length < Math.max(1, places - 1);
}

/** For an attempt that has not started. Given back, it is judged afresh. */
export function hasLapsed(task: TaskRow, { offeredAt, accountChoice }: AttemptRow, now: Date): boolean {
  return isSpare(task) && accountChoice !== null && now.getTime() - offeredAt.getTime() > OFFER_LASTS_MS;
}
