import type { AgentFeature, HarnessName } from '@leeway/protocol';

/** What a machine must offer to run a task. */
export interface Requirements {
  kind: 'command' | 'endpoint' | 'harness';
  cwd?: string;
  project?: string;
  subfolder?: string;
  harness?: HarnessName;
  endpoint?: string;
  /** The machine that the task named. */
  machineId?: string;
  /** What its agent must be new enough to do. */
  features?: AgentFeature[];
}

/** All that placing one task depends on, apart from the fleet. */
export interface Need extends Requirements {
  memoryMiB: number;
  /** The unfinished tasks that `after` joins it to, which the same machine must be able to run. */
  companions: Requirements[];
  /** The only machine it may go to. Work that has `begun` there goes on even while that machine drains. */
  tie?: { machineId: string; why: string; begun: boolean };
  /** What each machine that turned it down said, by machine id. */
  refusals: Record<string, string>;
  /** Profiles that it found signed out, before a report could say so. */
  signedOut: { machineId: string; accountId: string; retryAt: string }[];
  /** Where its unfinished work lies. */
  begunOn?: string;
  /** The machine that has just given it back. */
  leftFrom?: string;
  /** Its lead's own machine. */
  home?: string;
}
