import { type Ledger, likelyEndMs } from './ledger.js';
import type { Candidate } from './line.js';
import { isAboutRoom, type Objection } from './rules.js';
import { Timeline } from './timeline.js';

export interface Refused {
  candidate: Candidate;
  objection: Objection;
}

/** When each waiting task is likely to start, by id. One held by something with no known end has no entry. */
export function expectedStarts(refused: readonly Refused[], ledger: Ledger, first?: Candidate): Map<string, number> {
  const startsAtMs = new Map<string, number>();
  const endsAtMs = new Map(ledger.places.map(({ task, endsAtMs }) => [task.id, endsAtMs]));
  const expect = ({ task }: Candidate, atMs: number): number => {
    const endMs = likelyEndMs(task, atMs, atMs);
    if (Number.isFinite(atMs)) startsAtMs.set(task.id, atMs);
    endsAtMs.set(task.id, endMs);
    return endMs;
  };

  const timeline = new Timeline(ledger);
  const providerEnds = new Map<string, number[]>();
  for (const { candidate, objection } of inTurn(refused, ledger, first)) {
    if (isAboutRoom(objection)) expect(candidate, timeline.seat(candidate));
    if (objection.code === 'provider-full') {
      const ends =
        providerEnds.get(objection.provider.id) ?? lastEndsOn(objection.provider.id, objection.atOnce, ledger);
      const soonest = Math.min(...ends);
      ends[ends.indexOf(soonest)] = expect(candidate, soonest);
      providerEnds.set(objection.provider.id, ends);
    }
  }

  // In line order, so that whatever a task waits for already has its guess.
  for (const { candidate, objection } of refused) {
    if (objection.code !== 'after' && objection.code !== 'conflict') continue;
    const { task, conflict } = candidate;
    const blockers = task.after.map(({ taskId }) => taskId).concat(conflict?.with.id ?? []);
    expect(candidate, Math.max(...blockers.map((id) => endsAtMs.get(id) ?? Infinity)));
  }
  return startsAtMs;
}

/** A provider that was slowed may have more working than places; only the last to end free one. */
function lastEndsOn(providerId: string, atOnce: number, { places }: Ledger): number[] {
  const ends = places.filter(({ task }) => task.provider?.id === providerId).map(({ endsAtMs }) => endsAtMs);
  return ends.sort((one, other) => one - other).slice(-atOnce);
}

/** Those that wait for a place, in the order places will go: leads take turns, starting with the least served. */
function inTurn(refused: readonly Refused[], ledger: Ledger, first?: Candidate): Refused[] {
  const served = new Map<string | null, number>();
  return refused
    .filter(({ objection }) => isAboutRoom(objection) || objection.code === 'provider-full')
    .map(({ candidate, objection }) => {
      const { leadId } = candidate.task;
      const turn = served.get(leadId) ?? ledger.workingFor(leadId);
      served.set(leadId, turn + 1);
      return { candidate, objection, turn, urgency: candidate === first ? -1 : candidate.urgency };
    })
    .sort((one, other) => one.urgency - other.urgency || one.turn - other.turn);
}
