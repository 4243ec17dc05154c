import type { Cost, Estimate } from '@leeway/protocol';
import { DISK_PROCESSORS, PROVIDER_KINDS, SWELLING, WEIGHTS } from './tuning.js';
import type { ProviderKind, ScheduledTask } from './types.js';

export const NO_COST: Cost = { processors: 0, memoryMiB: 0 };

export function plus(one: Cost, other: Cost): Cost {
  return { processors: one.processors + other.processors, memoryMiB: one.memoryMiB + other.memoryMiB };
}

export function minus(one: Cost, other: Cost): Cost {
  return { processors: one.processors - other.processors, memoryMiB: one.memoryMiB - other.memoryMiB };
}

export function larger(one: Cost, other: Cost | undefined): Cost {
  if (!other) return one;
  return {
    processors: Math.max(one.processors, other.processors),
    memoryMiB: Math.max(one.memoryMiB, other.memoryMiB),
  };
}

/** What the work takes by its estimate, plus its provider. A plain command has none. */
export function cost({ weight, uses }: Pick<Estimate, 'weight' | 'uses'>, provider: ProviderKind | null): Cost {
  let { processors, memoryMiB } = WEIGHTS[weight];
  if (uses.includes('cpu')) processors *= 2;
  if (uses.includes('memory')) memoryMiB *= 2;
  if (uses.includes('disk')) processors += DISK_PROCESSORS;
  if (uses.length > 0 && uses.every((resource) => resource === 'network' || resource === 'model')) {
    processors /= 2;
    memoryMiB /= 2;
  }
  return plus({ processors, memoryMiB }, provider ? PROVIDER_KINDS[provider] : NO_COST);
}

/** What a task is admitted for: its estimate, or what similar work was measured to use if that is more. */
export function expectedCost(task: Pick<ScheduledTask, 'estimate' | 'provider' | 'rememberedPeak'>): Cost {
  return larger(cost(task.estimate, task.provider?.kind ?? null), task.rememberedPeak);
}

/** Only memory counts: too many processors slow a machine down, too much memory brings it down. */
export function isSwollen(measured: Cost, expected: Cost): boolean {
  const excessMiB = measured.memoryMiB - expected.memoryMiB;
  return measured.memoryMiB >= SWELLING.factor * expected.memoryMiB && excessMiB >= SWELLING.leastExcessMiB;
}
