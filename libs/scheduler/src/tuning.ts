import type { Cost, Weight } from '@leeway/protocol';
import { MINUTE_MS, SECOND_MS } from '@leeway/protocol/durations';
import type { ProviderKind } from './types.js';

// Every number that scheduling depends on. docs/scheduling.md says how they are used.

export const WEIGHTS: Record<Weight, Cost & { minutes: number }> = {
  light: { processors: 0.25, memoryMiB: 192, minutes: 1.5 },
  medium: { processors: 0.5, memoryMiB: 384, minutes: 4 },
  heavy: { processors: 1, memoryMiB: 1024, minutes: 10 },
};

export const DISK_PROCESSORS = 0.25;

/** Past this, a prompt is pasted material. Reading all of it would hold up the hub. */
export const RULES_READ_CHARACTERS = 16_000;

export const PROVIDER_KINDS: Record<ProviderKind, Cost & { atOnce: number }> = {
  program: { processors: 0.25, memoryMiB: 256, atOnce: 6 },
  remote: { processors: 0.05, memoryMiB: 32, atOnce: 8 },
  local: { processors: 0.5, memoryMiB: 512, atOnce: 1 },
};

export const SAMPLING = { everyMs: 5 * SECOND_MS, staleAfterMs: 15 * SECOND_MS } as const;

export const RESERVE = { share: 0.1, leastMiB: 256, mostMiB: 1024 } as const;

export const MACHINE_PACE = {
  busy: { reserves: 1, load: 1.5, stallPercent: 5 },
  warning: { reserves: 2, load: 1, stallPercent: 2 },
  firstSlotAfterMs: 30 * SECOND_MS,
  nextSlotAfterMs: 10 * SECOND_MS,
  mostSlots: 4,
} as const;

export const PROVIDER_PACE = {
  firstPauseMs: 20 * SECOND_MS,
  longestPauseMs: 2 * MINUTE_MS,
  shortestEpisodeMs: 10 * SECOND_MS,
  firstPlaceAfterMs: 2 * MINUTE_MS,
  nextPlaceAfterMs: MINUTE_MS,
} as const;

export const ADMISSION = {
  ceiling: { perProcessor: 2, least: 2, most: 12 },
  startNowPastCeiling: 2,
  processorsPerCommand: 0.5,
  memoryKeptBackMiB: 512,
  fullLoad: 0.9,
  leastFreeProcessors: 0.5,
  warmUpMs: MINUTE_MS,
  tightMargin: 1.25,
  reserveAfterMs: 90 * SECOND_MS,
  overdueGraceMs: 30 * SECOND_MS,
  capacityRisesAfterMs: 15 * SECOND_MS,
} as const;

export const SWELLING = { factor: 2, leastExcessMiB: 512, growth: 1.1, lastsMs: MINUTE_MS } as const;

export const PLANNER = {
  timeoutMs: 8 * SECOND_MS,
  rememberedBatches: 200,
  atOnce: 2,
  nearlyUsedUpPercent: 80,
  instructionCharacters: 2000,
} as const;
