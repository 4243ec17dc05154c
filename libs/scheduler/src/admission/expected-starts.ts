import { takingTurns } from '../line-order.js';
import { type Ledger, likelyEndMs } from './ledger.js';
import type { Contender } from './line.js';
import { isAboutRoom, type Objection } from './rules.js';
import { Timeline } from './timeline.js';

export interface Refused {
  contender: Contender;
  objection: Objection;
  /** When it is likely to start. Infinite while it is held by something with no known end. */
  startsAtMs: number;
}

/** Fills in when each waiting task is likely to start. */
export function guessStarts(refused: readonly Refused[], ledger: Ledger, first?: Contender): void {
  const blocked = refused.filter(({ objection: { code } }) => code === 'after' || code === 'conflict');
  const endsAtMs = new Map(ledger.places.map(({ task, endsAtMs }) => [task.id, endsAtMs]));
  const expect = (waiting: Refused, atMs: number): number => {
    const { task } = waiting.contender;
    const endMs = likelyEndMs(task, atMs, atMs);
    waiting.startsAtMs = atMs;
    if (blocked.length > 0) endsAtMs.set(task.id, endMs);
    return endMs;
  };

  const timeline = new Timeline(ledger);
  const providerEnds = new Map<string, number[]>();
  for (const waiting of inTurn(refused, ledger, first)) {
    const { contender, objection } = waiting;
    if (isAboutRoom(objection)) expect(waiting, timeline.seat(contender));
    if (objection.code === 'provider-full') {
      const ends =
        providerEnds.get(objection.provider.id) ?? lastEndsOn(objection.provider.id, objection.atOnce, ledger);
      const soonest = Math.min(...ends);
      ends[ends.indexOf(soonest)] = expect(waiting, soonest);
      providerEnds.set(objection.provider.id, ends);
    }
  }

  // In line order, so that whatever a task waits for already has its guess.
  for (const waiting of blocked) {
    const { task, conflict } = waiting.contender;
    const blockers = task.after.map(({ taskId }) => taskId).concat(conflict?.with.id ?? []);
    expect(waiting, Math.max(...blockers.map((id) => endsAtMs.get(id) ?? Infinity)));
  }
}

/** A provider that was slowed may have more working than places; only the last to end free one. */
function lastEndsOn(providerId: string, atOnce: number, { places }: Ledger): number[] {
  const ends = places.filter(({ task }) => task.provider?.id === providerId).map(({ endsAtMs }) => endsAtMs);
  return ends.sort((one, other) => one - other).slice(-atOnce);
}

/** Those that wait for a place, in the order places will go. */
function inTurn(refused: readonly Refused[], ledger: Ledger, first?: Contender): Refused[] {
  return takingTurns(
    refused.filter(({ objection }) => isAboutRoom(objection) || objection.code === 'provider-full'),
    ({ contender }) => (contender === first ? { ...contender, urgency: -1 } : contender),
    (leadId) => ledger.workingFor(leadId),
  );
}
