import type { Cost } from '@leeway/protocol';
import { MINUTE_MS } from '@leeway/protocol/durations';
import { expectedCost, larger, minus, NO_COST, plus } from '../cost.js';
import { ADMISSION, SWELLING } from '../tuning.js';
import type { Provider, ScheduledTask, ScheduleInput, WorkingTask } from '../types.js';
import { type Limits, limitsOf } from './limits.js';
import type { Contender } from './line.js';

/** A place under the ceiling, and the task that has it. */
export interface Place {
  task: ScheduledTask;
  cost: Cost;
  /** A guess: its start plus its estimate. */
  endsAtMs: number;
}

/** What is taken and what is left, part-way through a pass. Taking gives a new ledger, so a start can be tried. */
export class Ledger {
  readonly budgetLeft: Cost;
  readonly freeLeft: Cost;
  readonly heavyWorking: number;
  private readonly byLead = new Map<string | null, number>();
  private readonly byProvider = new Map<string, number>();

  private constructor(
    readonly input: ScheduleInput,
    readonly limits: Limits,
    readonly places: readonly Place[],
    readonly committed: Cost,
    /** Started too lately to be in the live reading. */
    private readonly warming: Cost,
    /** Far over what it was admitted for, and still growing. */
    readonly swelling: WorkingTask | undefined,
  ) {
    this.budgetLeft = minus(limits.budget, committed);
    this.freeLeft = minus(limits.free, warming);
    this.heavyWorking = places.filter(({ task }) => task.estimate.weight === 'heavy').length;
    for (const { task } of places) {
      this.byLead.set(task.leadId, this.workingFor(task.leadId) + 1);
      if (task.provider) this.byProvider.set(task.provider.id, this.workingOn(task.provider) + 1);
    }
  }

  static open(input: ScheduleInput): Ledger {
    const { working, nowMs } = input;
    const places: Place[] = [];
    let committed = NO_COST;
    let warming = NO_COST;

    for (const task of working) {
      const cost = larger(expectedCost(task), task.measured);
      if (task.waitsForChildren) {
        committed = plus(committed, { processors: 0, memoryMiB: cost.memoryMiB });
        continue;
      }
      places.push({ task, cost, endsAtMs: likelyEndMs(task, task.startedAtMs, nowMs) });
      committed = plus(committed, cost);
      // Memory shows in the reading as soon as it is taken; the load average lags by a minute.
      const inReading = { processors: 0, memoryMiB: task.measured?.memoryMiB ?? 0 };
      if (nowMs - task.startedAtMs < ADMISSION.warmUpMs) warming = plus(warming, minus(cost, inReading));
    }
    const swelling = working.find(({ swelledAtMs = -Infinity }) => nowMs - swelledAtMs < SWELLING.lastsMs);
    return new Ledger(input, limitsOf(input.machine), places, committed, warming, swelling);
  }

  taking({ task, cost }: Contender): Ledger {
    const { input, limits, places, committed, warming, swelling } = this;
    const place = { task, cost, endsAtMs: likelyEndMs(task, input.nowMs, input.nowMs) };
    return new Ledger(input, limits, [...places, place], plus(committed, cost), plus(warming, cost), swelling);
  }

  /** Hysteresis: once something has waited, room must be there with a margin. */
  get margin(): number {
    return this.input.tight ? ADMISSION.tightMargin : 1;
  }

  workingFor(leadId: string | null): number {
    return this.byLead.get(leadId) ?? 0;
  }

  workingOn({ id }: Provider): number {
    return this.byProvider.get(id) ?? 0;
  }
}

/** Work that has outrun its estimate is taken to be nearly done. */
export function likelyEndMs({ estimate }: ScheduledTask, startedAtMs: number, nowMs: number): number {
  return Math.max(startedAtMs + estimate.minutes * MINUTE_MS, nowMs + ADMISSION.overdueGraceMs);
}
