import type { Capacity, Waiting } from '@leeway/protocol';
import { cost } from '../cost.js';
import { ADMISSION } from '../tuning.js';
import type { Ledger } from './ledger.js';

const ORDINARY_TASK = cost({ weight: 'medium', uses: ['model'] }, 'program');
const ABOUT_THE_MACHINE = new Set<Waiting['reason']>(['room', 'memory', 'cpu', 'recovering']);

/** What is working, plus the ordinary tasks that would still fit unless something already waits for room. */
export function capacityOf(ledger: Ledger, waiting: readonly Waiting[]): Capacity {
  const working = ledger.places.length;
  const counts = {
    working: ledger.input.working.filter((task) => task.waitsForChildren).length + working,
    waiting: waiting.length,
  };
  const held = waiting.find(({ reason }) => ABOUT_THE_MACHINE.has(reason));
  if (!held) return { atOnce: working + placesLeft(ledger), ...counts };
  return { atOnce: working, ...counts, words: working > 0 ? atOnceWords(working) : held.words };
}

function placesLeft({ input, limits, places, budgetLeft, freeLeft, swelling }: Ledger): number {
  if (input.machine.heldBy) return 0;
  const fit = Math.min(
    limits.ceiling - places.length,
    Math.min(budgetLeft.processors, freeLeft.processors) / ORDINARY_TASK.processors,
    Math.min(budgetLeft.memoryMiB, freeLeft.memoryMiB) / ORDINARY_TASK.memoryMiB,
  );
  return Math.max(places.length === 0 ? 1 : 0, swelling ? 0 : Math.floor(fit));
}

function atOnceWords(atOnce: number): string {
  return `${atOnce} at once on this computer right now`;
}

/** The number shown falls at once, and rises only to what has held for 15 seconds. */
export class SteadyCapacity {
  /** Each number shown or measured lately, and when it stopped being true. */
  private recent: { atOnce: number; untilMs: number }[] = [];

  show(capacity: Capacity, nowMs: number): Capacity {
    const last = this.recent.at(-1);
    if (last?.atOnce !== capacity.atOnce) {
      if (last) last.untilMs = nowMs;
      this.recent.push({ atOnce: capacity.atOnce, untilMs: Infinity });
    }
    this.recent = this.recent.filter(({ untilMs }) => nowMs - untilMs < ADMISSION.capacityRisesAfterMs);
    const atOnce = Math.min(...this.recent.map((entry) => entry.atOnce));
    const restated = capacity.words !== undefined && atOnce > 0;
    return restated ? { ...capacity, atOnce, words: atOnceWords(atOnce) } : { ...capacity, atOnce };
  }
}
