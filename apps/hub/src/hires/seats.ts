import { type Hire, MINUTE_MS } from '@leeway/protocol';
import { SEAT_OPENED } from '../accounts/account-signals.js';
import type { Draft } from '../accounts/draft.js';
import type { SeatRecord } from '../accounts/records.js';

const LEASE_MS = 30 * MINUTE_MS;

export function hireOf({ id, kind, leadId, createdAt, expiresAt, choice }: SeatRecord): Hire {
  return {
    id,
    kind,
    leadId,
    createdAt: createdAt.toISOString(),
    expiresAt: expiresAt?.toISOString() ?? null,
    accountChoice: choice,
  };
}

/** A task's seat starts and ends with its attempt. Any other starts now, on a lease. */
export function openSeat(
  draft: Draft,
  opening: Pick<SeatRecord, 'id' | 'kind' | 'leadId' | 'machineId' | 'choice' | 'minutes'> & { isSpare?: boolean },
): Hire {
  const now = new Date(draft.nowMs);
  const isLease = opening.kind !== 'task';
  const seat: SeatRecord = {
    ...opening,
    isSpare: opening.isSpare ?? false,
    accountId: opening.choice.accountId,
    createdAt: now,
    startedAt: isLease ? now : null,
    expiresAt: isLease ? new Date(draft.nowMs + LEASE_MS) : null,
  };
  draft.putSeat(seat);
  draft.signal(SEAT_OPENED, { seatId: seat.id, accountId: seat.accountId, leadId: seat.leadId });
  return hireOf(seat);
}

export function renewSeat(draft: Draft, seat: SeatRecord): Hire {
  const renewed = { ...seat, expiresAt: new Date(draft.nowMs + LEASE_MS) };
  draft.putSeat(renewed);
  return hireOf(renewed);
}
