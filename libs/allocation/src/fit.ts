import { type Booking, drawOn, totalPercent } from './bookings.js';
import { boundsModel } from './models.js';
import { ceilingPercent } from './obstacles.js';
import { lowest } from './order.js';
import type { BookedWindow, Standing } from './standing.js';
import { windowName } from './windows.js';
import { percentWords } from './words.js';

/** How one more seat would fit the tightest of an account's windows. */
export interface Fit {
  window: BookedWindow;
  /** What the new seat is expected to use. */
  needsPercent: number;
  /**
   * The room left once every seat has used what is expected, counted in the seats' likely error. Each seat may be
   * off by as much as its own booking, and independent errors add as squares. Below 0, the window would empty.
   */
  margin: number;
  /** Nothing is used or booked, so waiting would not make more room. */
  isUntouched: boolean;
}

/** Null when no window that bounds the work has been measured. */
export function fitOn(standing: Standing, booking: Booking, nowMs: number): Fit | null {
  const { account, planWeight } = standing;
  const fits = standing.windows.flatMap((window): Fit[] => {
    if (window.usedPercent === null || !boundsModel(window.model, booking.model)) return [];
    const own = drawOn(window, booking, { account, planWeight, nowMs });
    const draws = [...window.draws, own];
    const room = ceilingPercent(account, window) - window.usedPercent - totalPercent(draws);
    const error = Math.hypot(...draws.map(({ unread, ahead }) => unread + ahead));
    const isUntouched = window.usedPercent <= 1 && window.bookedPercent === 0;
    const margin = room / Math.max(error, Number.EPSILON);
    // Work too big for a whole window must still start some time.
    return [{ window, needsPercent: own.ahead, margin: isUntouched ? Math.max(0, margin) : margin, isUntouched }];
  });
  return lowest(fits, ({ margin }) => margin) ?? null;
}

export function fitWords({ window, needsPercent }: Fit, { account }: Standing): string {
  const keptBack = 100 - ceilingPercent(account, window);
  const parts = [
    `${percentWords(window.usedPercent ?? 0)} used`,
    window.bookedPercent > 0 && `${percentWords(window.bookedPercent)} booked`,
    keptBack > 0 && `${percentWords(keptBack)} kept back`,
  ].filter((words) => words !== false);
  return `its ${windowName(window)} is ${parts.join(', ')}, and this needs about ${percentWords(needsPercent)}`;
}
