import type { Reading } from '@leeway/protocol';
import { Signal } from '../platform/signals.js';

/** A reading, hold, policy, bench or profile changed, or a seat opened or ended. */
export const ACCOUNTS_CHANGED = new Signal<{ accountIds: string[] }>('accounts.changed');

/** A newly measured reading, timed by the hub's clock. One that is only sent again is not news. */
export const READING_ACCEPTED = new Signal<{ accountId: string; reading: Reading }>('reading.accepted');

export const SEAT_OPENED = new Signal<{ seatId: string; accountId: string; leadId: string | null }>('seat.opened');
