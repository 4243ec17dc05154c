import type { Rows } from '@leeway/database';
import { type Machine, type MachineInfo, MINUTE_MS, type Offer } from '@leeway/protocol';
import { isDeepStrictEqual } from 'node:util';
import type { MachinePart } from './machine-signals.js';

/** A machine that only posts reports is unheard once the last is this old: three missed polls. */
const POSTED_REPORT_LASTS_MS = 15 * MINUTE_MS;

export interface MachineState extends Omit<Machine, 'status' | 'connected'> {
  revoked: boolean;
  /** The hub that holds its socket. */
  hubId: string | null;
  lastPostedAt: string | null;
}

export type StoredState = Omit<MachineState, 'hubId' | 'load' | 'capacity' | 'clockSkewSeconds'>;

export const NOT_LIVE = { hubId: null, load: null, capacity: null } as const;

export function storedStateOf(row: Rows.Machine): StoredState {
  return {
    id: row.id,
    name: row.name,
    draining: row.draining,
    revoked: row.revokedAt !== null,
    info: row.info as MachineInfo | null,
    offer: row.offer as Offer | null,
    lastHeardAt: row.lastHeardAt?.toISOString() ?? null,
    lastPostedAt: row.lastPostedAt?.toISOString() ?? null,
  };
}

export function machineOf({ revoked, hubId, lastPostedAt, ...shown }: MachineState, nowMs: number): Machine {
  if (revoked) return { ...shown, status: 'revoked', connected: false };
  const connected = hubId !== null;
  const postedLately = lastPostedAt !== null && nowMs - Date.parse(lastPostedAt) < POSTED_REPORT_LASTS_MS;
  return { ...shown, status: connected || postedLately ? 'online' : 'unheard', connected };
}

export function changedParts(before: Machine | undefined, after: Machine): MachinePart[] {
  const parts = (['draining', 'offer', 'info', 'load', 'capacity'] as const).filter(
    (part) => !isDeepStrictEqual(before?.[part], after[part]),
  );
  return before?.status === after.status && before.connected === after.connected ? parts : ['status', ...parts];
}
