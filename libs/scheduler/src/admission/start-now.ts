import { ADMISSION } from '../tuning.js';
import type { ScheduleInput } from '../types.js';
import { Ledger } from './ledger.js';
import { type Contender, formLine } from './line.js';
import { reasonFor } from './reasons.js';
import { firmObjection, mayBeOverruled, type Objection } from './rules.js';

export function canStartNow(contender: Contender, ledger: Ledger): boolean {
  return ledger.places.length < mostWorking(ledger) && !firmObjection(contender, ledger);
}

/** To follow a reason that Start now would otherwise go past. Empty when that reason is itself the cause. */
export function whyNotStartNow(contender: Contender, shown: Objection, ledger: Ledger): string {
  if (!mayBeOverruled(shown, ledger)) return '';
  const firm = firmObjection(contender, ledger);
  const cause = firm
    ? reasonFor(firm, ledger, contender.task).words
    : `This computer never runs more than ${mostWorking(ledger)}`;
  return `. Start now cannot help. ${cause}`;
}

/** Null if a person may start this task now; otherwise the sentence that refuses them. */
export function startNowRefusal(input: ScheduleInput, taskId: string): string | null {
  const contender = formLine(input).find(({ task }) => task.id === taskId);
  if (!contender) return 'This task is not waiting.';
  const ledger = Ledger.open(input);
  if (canStartNow(contender, ledger)) return null;

  const objection = firmObjection(contender, ledger);
  return objection
    ? `Start now only goes past a wait for room or a busy processor. ${reasonFor(objection, ledger, contender.task).words}.`
    : `${ledger.places.length} tasks are already working, and this computer never runs more than ${mostWorking(ledger)}.`;
}

function mostWorking({ limits }: Ledger): number {
  return limits.ceiling + ADMISSION.startNowPastCeiling;
}
