import type { Capacity, Cost, Estimate, Priority, RoomReason, Waiting } from '@leeway/protocol';

/** How a provider runs: its own program here, somewhere else, or a model on this machine. */
export type ProviderKind = 'program' | 'remote' | 'local';

export interface Provider {
  /** An account's id or an endpoint's name. Each has a pace of its own. */
  id: string;
  /** As a waiting task says it: "Codex asked Leeway to slow down". */
  name: string;
  kind: ProviderKind;
}

export interface ProviderStanding {
  atOnce: number;
  pausedUntilMs: number | null;
}

/** One reading of the machine, already cut to its cgroup's limits and the owner's caps. */
export interface Sample {
  takenAtMs: number;
  processors: number;
  /** Per processor: 1 is fully busy. */
  load: number;
  memoryMiB: number;
  availableMiB: number;
  /** The share of the last ten seconds in which everything waited for memory. */
  stallPercent: number;
}

export interface MachineState {
  sample: Sample | null;
  /** Why `room()` is closed, or null while it is open. */
  heldBy: RoomReason | null;
  /** Whether work that a person asks for by name may start. */
  allowsPlanned: boolean;
  /** Managed commands now running. */
  commands: number;
  /** The owner's own ceiling, in place of twice the processors. */
  ceiling?: number | undefined;
}

export interface ScheduledTask {
  /** The task's id, which is what `after` and `waiting.on` name. */
  id: string;
  title: string;
  leadId: string | null;
  /** Its working folder. Null in a worktree of its own, where it conflicts with nothing. */
  folder: string | null;
  estimate: Estimate;
  /** Null for a plain command. */
  provider: Provider | null;
  /** The most that similar work was measured to use. */
  rememberedPeak?: Cost | undefined;
}

export interface QueuedTask extends ScheduledTask {
  batchId: string;
  priority: Priority;
  /** Lower was submitted earlier. */
  sequence: number;
  queuedAtMs: number;
  /** Only the prerequisites that have not finished. */
  after: readonly { taskId: string; title: string }[];
  /** The task that delegated it, and now waits for it. */
  parentTaskId: string | null;
}

export interface Measurement {
  /** What its whole process tree uses now. */
  measured?: Cost | undefined;
  /** When it last grew while already far over what it was admitted for. */
  swelledAtMs?: number | undefined;
}

export interface WorkingTask extends ScheduledTask, Measurement {
  startedAtMs: number;
  waitsForChildren: boolean;
}

export interface ScheduleInput {
  nowMs: number;
  queued: readonly QueuedTask[];
  working: readonly WorkingTask[];
  machine: MachineState;
  providers: { standing(provider: Provider, nowMs: number): ProviderStanding };
  /** What the previous pass answered; false at first. */
  tight: boolean;
}

export interface Schedule {
  /** The ids of the tasks to start now. */
  start: string[];
  /** Every other queued task, by id. */
  waiting: Map<string, Waiting>;
  /** As it is this instant. Show it through `SteadyCapacity`. */
  capacity: Capacity;
  budget: Cost;
  committed: Cost;
  /** Something waits for memory or the processor, so the next pass asks for a margin. */
  tight: boolean;
}
