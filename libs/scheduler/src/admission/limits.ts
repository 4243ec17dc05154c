import type { Cost } from '@leeway/protocol';
import { NO_COST } from '../cost.js';
import { reserveMiB, warningLineMiB } from '../pace/machine-pace.js';
import { ADMISSION } from '../tuning.js';
import type { MachineState } from '../types.js';

export interface Limits {
  ceiling: number;
  /** What the machine can spare for all of Leeway's tasks together. */
  budget: Cost;
  /** What the live reading says is free. */
  free: Cost;
}

export function limitsOf({ sample, commands, ceiling }: MachineState): Limits {
  const { perProcessor, least, most } = ADMISSION.ceiling;
  if (!sample) return { ceiling: ceiling ?? least, budget: NO_COST, free: NO_COST };

  return {
    ceiling: ceiling ?? Math.min(most, Math.max(least, Math.floor(perProcessor * sample.processors))),
    budget: {
      processors: Math.max(1, sample.processors - 1 - commands * ADMISSION.processorsPerCommand),
      memoryMiB: Math.max(0, sample.memoryMiB - reserveMiB(sample) - ADMISSION.memoryKeptBackMiB),
    },
    free: {
      processors: Math.max(ADMISSION.leastFreeProcessors, (ADMISSION.fullLoad - sample.load) * sample.processors),
      memoryMiB: sample.availableMiB - warningLineMiB(sample),
    },
  };
}
