import type { Waiting } from '@leeway/protocol';
import { Admission } from './admission/admit.js';
import { capacityOf } from './admission/capacity.js';
import { guessStarts, type Refused } from './admission/expected-starts.js';
import { Ledger } from './admission/ledger.js';
import { formLine } from './admission/line.js';
import { reasonFor } from './admission/reasons.js';
import { canStartNow, whyNotStartNow } from './admission/start-now.js';
import type { Schedule, ScheduleInput } from './types.js';

/** Which queued tasks start now, and why each of the others waits. It never stops anything. */
export function schedule(input: ScheduleInput): Schedule {
  const line = formLine(input);
  const admission = new Admission(line, Ledger.open(input));
  const { ledger, started } = admission;

  const refused: Refused[] = [];
  for (const contender of line) {
    const objection = started.has(contender) ? null : admission.objectionTo(contender);
    if (objection) refused.push({ contender, objection, startsAtMs: Infinity });
  }

  guessStarts(refused, ledger, admission.reservedFor);
  const waiting = new Map<string, Waiting>();
  // Many tasks share a guess, and writing a time out is slow.
  const instants = new Map<number, string>();
  for (const { contender, objection, startsAtMs: atMs } of refused) {
    const { reason, words, on, retryAt } = reasonFor(objection, ledger, contender.task);
    const why: Waiting = { reason, words, canStartNow: canStartNow(contender, ledger) };
    if (!why.canStartNow) why.words += whyNotStartNow(contender, objection, ledger);
    if (on) why.on = on;
    if (retryAt) why.retryAt = retryAt;
    if (atMs > input.nowMs && atMs < Infinity) {
      why.expectedAt = instants.get(atMs) ?? new Date(atMs).toISOString();
      instants.set(atMs, why.expectedAt);
    }
    waiting.set(contender.task.id, why);
  }

  const reasons = [...waiting.values()];
  return {
    start: [...started].map(({ task }) => task.id),
    waiting,
    capacity: capacityOf(ledger, reasons),
    budget: ledger.limits.budget,
    committed: ledger.committed,
    tight: reasons.some(({ reason }) => reason === 'memory' || reason === 'cpu'),
  };
}
