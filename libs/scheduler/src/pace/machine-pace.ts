import type { RoomReason } from '@leeway/protocol';
import { MACHINE_PACE, RESERVE, SAMPLING } from '../tuning.js';
import type { Sample } from '../types.js';

export type Pace = 'held' | 'constrained' | 'easing' | 'normal';

/** `recovering` is the agent rebuilding its state after a start. */
export type AgentPhase = 'recovering' | 'running' | 'stopping';

/** The one admission signal, shared by tasks, managed commands and a harness's own shell. */
export interface Room {
  /** Null while there is room. */
  heldBy: RoomReason | null;
  allowsPlanned: boolean;
  commandSlots: number;
}

type Thresholds = (typeof MACHINE_PACE)['busy' | 'warning'];

export function reserveMiB({ memoryMiB }: Sample): number {
  return Math.min(RESERVE.mostMiB, Math.max(RESERVE.leastMiB, memoryMiB * RESERVE.share));
}

/** With less than this available, new work waits. */
export function warningLineMiB(sample: Sample): number {
  return MACHINE_PACE.warning.reserves * reserveMiB(sample);
}

function pressure(sample: Sample, at: Thresholds): 'memory' | 'cpu' | null {
  if (sample.availableMiB < at.reserves * reserveMiB(sample) || sample.stallPercent >= at.stallPercent) return 'memory';
  return sample.load >= at.load ? 'cpu' : null;
}

/** Slows down at once, and speeds up one command slot at a time. */
export class MachinePace {
  private latest: Sample | null = null;
  private current: { pace: Pace; slots: number } = { pace: 'held', slots: 0 };
  private calm: { sinceMs: number; slotsThen: number } | null = null;

  get sample(): Sample | null {
    return this.latest;
  }

  get pace(): Pace {
    return this.current.pace;
  }

  observe(sample: Sample): void {
    if (pressure(sample, MACHINE_PACE.warning)) {
      this.calm = null;
      this.current = pressure(sample, MACHINE_PACE.busy)
        ? { pace: 'held', slots: 0 }
        : { pace: 'constrained', slots: 1 };
    } else {
      this.current = this.eased(sample);
    }
    this.latest = sample;
  }

  room(phase: AgentPhase, nowMs: number): Room {
    if (phase !== 'running') return { heldBy: phase, allowsPlanned: false, commandSlots: 0 };
    if (!this.latest || nowMs - this.latest.takenAtMs > SAMPLING.staleAfterMs) {
      return { heldBy: 'not-measured', allowsPlanned: false, commandSlots: 0 };
    }
    const heldBy = this.pace === 'normal' ? null : (pressure(this.latest, MACHINE_PACE.warning) ?? 'easing');
    return { heldBy, allowsPlanned: heldBy !== 'memory', commandSlots: this.current.slots };
  }

  private eased({ processors, takenAtMs }: Sample): { pace: Pace; slots: number } {
    const allSlots = Math.max(1, Math.min(MACHINE_PACE.mostSlots, Math.floor(processors) - 1));
    if (!this.latest || this.pace === 'normal') return { pace: 'normal', slots: allSlots };

    this.calm ??= { sinceMs: takenAtMs, slotsThen: this.current.slots };
    const pastFirstMs = takenAtMs - this.calm.sinceMs - MACHINE_PACE.firstSlotAfterMs;
    if (pastFirstMs < 0) return { pace: 'easing', slots: this.calm.slotsThen };
    const slots = this.calm.slotsThen + 1 + Math.floor(pastFirstMs / MACHINE_PACE.nextSlotAfterMs);
    return slots >= allSlots ? { pace: 'normal', slots: allSlots } : { pace: 'easing', slots };
  }
}
