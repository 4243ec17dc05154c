import type { Cost, RoomReason } from '@leeway/protocol';
import type { Provider, QueuedTask, ScheduledTask, WorkingTask } from '../types.js';
import type { Conflict } from './file-claims.js';
import type { Ledger } from './ledger.js';
import type { Contender } from './line.js';

export type Shortage = 'memory' | 'cpu';

export type Objection =
  | { code: 'after'; prerequisites: QueuedTask['after'] }
  | { code: 'conflict'; conflict: Conflict }
  | { code: 'held'; by: RoomReason }
  | { code: 'swelling'; task: WorkingTask }
  | { code: 'provider-paused'; provider: Provider; untilMs: number }
  | { code: 'provider-full'; provider: Provider; atOnce: number }
  | { code: 'ceiling' }
  | { code: 'short'; of: Shortage }
  | { code: 'reserved'; for: ScheduledTask };

type Rule = (contender: Contender, ledger: Ledger) => Objection | null;

/** Costs are sums of decimal fractions, and an exact fit must fit. */
const ROUNDING = 1e-9;

const prerequisitesFinished: Rule = ({ task }) =>
  task.after.length > 0 ? { code: 'after', prerequisites: task.after } : null;

const noConflict: Rule = ({ conflict }) => conflict && { code: 'conflict', conflict };

const machineHasRoom: Rule = (_, { input: { machine } }) => machine.heldBy && { code: 'held', by: machine.heldBy };

const providerHasRoom: Rule = ({ task: { provider } }, ledger) => {
  if (!provider) return null;
  const { atOnce, pausedUntilMs } = ledger.input.providers.standing(provider, ledger.input.nowMs);
  if (pausedUntilMs !== null) return { code: 'provider-paused', provider, untilMs: pausedUntilMs };
  return ledger.workingOn(provider) >= atOnce ? { code: 'provider-full', provider, atOnce } : null;
};

const underCeiling: Rule = (_, { places, limits }) => (places.length >= limits.ceiling ? { code: 'ceiling' } : null);

/** The floor: with nothing working, a task starts however big it is. */
function aboveTheFloor(rule: Rule): Rule {
  return (contender, ledger) => (ledger.places.length === 0 ? null : rule(contender, ledger));
}

const nothingSwelling: Rule = (_, { swelling }) => (swelling ? { code: 'swelling', task: swelling } : null);

const fitsBudget: Rule = ({ cost }, ledger) => shortage(cost, 1, ledger.budgetLeft);

const fitsLiveReading: Rule = ({ cost }, ledger) => shortage(cost, ledger.margin, ledger.freeLeft);

/** In the order they are asked: the first objection is the one a waiting task shows. */
const admissionRules: readonly Rule[] = [
  prerequisitesFinished,
  noConflict,
  machineHasRoom,
  providerHasRoom,
  underCeiling,
  aboveTheFloor(nothingSwelling),
  aboveTheFloor(fitsBudget),
  aboveTheFloor(fitsLiveReading),
];

export function shortage(cost: Cost, margin: number, left: Cost): Objection | null {
  if (cost.memoryMiB * margin > left.memoryMiB + ROUNDING) return { code: 'short', of: 'memory' };
  return cost.processors * margin > left.processors + ROUNDING ? { code: 'short', of: 'cpu' } : null;
}

export function firstObjection(contender: Contender, ledger: Ledger): Objection | null {
  for (const rule of admissionRules) {
    const objection = rule(contender, ledger);
    if (objection) return objection;
  }
  return null;
}

/** A person may go past a full or busy processor, and nothing else. */
export function mayBeOverruled(objection: Objection, { input }: Ledger): boolean {
  if (objection.code === 'short') return objection.of === 'cpu';
  if (objection.code === 'held') return input.machine.allowsPlanned;
  return objection.code === 'ceiling' || objection.code === 'reserved';
}

export function firmObjection(contender: Contender, ledger: Ledger): Objection | null {
  for (const rule of admissionRules) {
    const objection = rule(contender, ledger);
    if (objection && !mayBeOverruled(objection, ledger)) return objection;
  }
  return null;
}

/** It waits only for other tasks to give back what they hold. */
export function isAboutRoom({ code }: Objection): boolean {
  return code === 'ceiling' || code === 'short' || code === 'reserved';
}
