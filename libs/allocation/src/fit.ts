import { type Booking, drawOn, totalPercent } from './bookings.js';
import { boundsModel } from './models.js';
import { ceilingPercent } from './obstacles.js';
import type { BookedWindow, Standing } from './standing.js';
import { UNUSED_PERCENT, windowName } from './windows.js';
import { percentWords } from './words.js';

/** How one more seat would fit one of an account's windows. */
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

/** The fit on each measured window that bounds the work, tightest first. */
export function fitsOn(standing: Standing, booking: Booking, nowMs: number): Fit[] {
  const { account, planWeight } = standing;
  const fits = standing.windows.flatMap((window): Fit[] => {
    if (window.usedPercent === null || !boundsModel(window.model, booking.model)) return [];
    const own = drawOn(window, booking, { account, planWeight, nowMs });
    const draws = [...window.draws, own];
    const room = ceilingPercent(account, window) - window.usedPercent - totalPercent(draws);
    const error = Math.hypot(...draws.map(({ unread, ahead }) => unread + ahead));
    const isUntouched = window.usedPercent <= UNUSED_PERCENT && window.bookedPercent === 0;
    return [{ window, needsPercent: own.ahead, margin: room / Math.max(error, Number.EPSILON), isUntouched }];
  });
  return fits.sort((a, b) => a.margin - b.margin);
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
