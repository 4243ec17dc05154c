import type { Rows } from '@leeway/database';
import { VERSION } from '@leeway/home/version';
import { DAY_MS, LIMITS, type Machine, type MachineInfo, MINUTE_MS, type Offer } from '@leeway/protocol';
import { isDeepStrictEqual } from 'node:util';
import type { MachinePart } from './machine-signals.js';

/** A machine that only posts reports is unheard once the last is this old: three missed polls. */
const POSTED_REPORT_LASTS_MS = 15 * MINUTE_MS;
const COPY_SHOWN_FOR_MS = DAY_MS;

export interface MachineRecord extends Omit<Machine, 'status' | 'connected' | 'behind' | 'owesRecount'> {
  revoked: boolean;
  hidden: boolean;
  /** The hub that holds its socket. */
  hubId: string | null;
  /** The agent process at the other end, unless it is too old to say. */
  agentId: string | null;
  lastPostedAt: string | null;
  copyRefusedAt: string | null;
  /** When the backup was taken, from a restore until the machine has told what it ran since. */
  recountSince: string | null;
}

export type StoredState = Omit<MachineRecord, 'hubId' | 'agentId' | 'load' | 'capacity' | 'clockSkewSeconds'>;

export const NOT_LIVE = { hubId: null, agentId: null, load: null, capacity: null } as const;

export function storedStateOf(row: Rows.Machine): StoredState {
  return {
    id: row.id,
    name: row.name,
    draining: row.draining,
    revoked: row.revokedAt !== null,
    hidden: row.hidden,
    info: row.info as MachineInfo | null,
    offer: row.offer as Offer | null,
    lastHeardAt: row.lastHeardAt?.toISOString() ?? null,
    lastPostedAt: row.lastPostedAt?.toISOString() ?? null,
    copyRefusedAt: row.copyRefusedAt?.toISOString() ?? null,
    recountSince: row.recountSince?.toISOString() ?? null,
  };
}

export function machineOf(state: MachineRecord, nowMs: number): Machine {
  const { revoked, hidden, hubId, agentId, lastPostedAt, copyRefusedAt, recountSince, info, ...same } = state;
  // A time in the future was taken while the hub's clock was fast.
  const isWithin = (ms: number, at: string | null): boolean => at !== null && Math.abs(nowMs - Date.parse(at)) < ms;
  const copyProblems = isWithin(COPY_SHOWN_FOR_MS, copyRefusedAt) ? [copyWords(same.name)] : [];
  const shown = {
    ...same,
    info: info && { ...info, problems: [...copyProblems, ...info.problems].slice(0, LIMITS.problemsPerMachine) },
    owesRecount: recountSince !== null && !revoked,
    behind: info !== null && info.version.localeCompare(VERSION, 'en', { numeric: true }) < 0,
  };
  if (revoked) return { ...shown, status: 'revoked', connected: false };
  const connected = hubId !== null;
  const isHeard = connected || isWithin(POSTED_REPORT_LASTS_MS, lastPostedAt);
  return { ...shown, status: isHeard ? 'online' : 'unheard', connected };
}

export function copyWords(name: string): string {
  return `A second agent came as ${name}, from a copy of its home, and was refused. Link the copy as a machine of its own: leeway link.`;
}

export function changedParts(before: Machine | undefined, after: Machine): MachinePart[] {
  const parts = (['draining', 'offer', 'info', 'load', 'capacity'] as const).filter(
    (part) => !isDeepStrictEqual(before?.[part], after[part]),
  );
  return before?.status === after.status && before.connected === after.connected ? parts : ['status', ...parts];
}
