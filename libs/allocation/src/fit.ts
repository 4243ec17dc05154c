import { type Booking, type Draw, drawOn } from './bookings.js';
import { costOf, isCostKnown } from './cost.js';
import { boundsModel } from './models.js';
import { ceilingPercent } from './obstacles.js';
import { sum } from './order.js';
import type { BookedWindow, Standing } from './standing.js';
import { UNUSED_PERCENT, windowName } from './windows.js';
import { percentWords } from './words.js';

/** How one more seat would fit one of an account's windows. */
export interface Fit {
  window: BookedWindow;
  /** What the new seat is expected to use. */
  needsPercent: number;
  /** What is left once every seat has used what is expected, and the seats' likely error. */
  roomPercent: number;
  errorPercent: number;
  /**
   * The room, counted in that error. Each seat may be off by as much as its own booking, and independent errors add
   * as squares. Below 0, the window would empty.
   */
  margin: number;
  /** Nothing is used or booked, so waiting would not make more room. */
  isUntouched: boolean;
}

/** Work that is known to need this much of a window is large. */
const LARGE_PERCENT = 33;

/** In the units of `Fit.margin`. `npm run bench:allocation` shows what a change to one does. */
export const MARGINS = {
  /** With this much, accounts take work in rank order. With less, the roomiest goes first. */
  ample: 3,
  /** With less, work that can wait does. */
  safe: 1.5,
  /** With this much, large work is as safe on an untouched window as it can be anywhere. */
  largeAlone: 0.25,
};

/** The fit on each measured window that bounds the work, tightest first. */
export function fitsOn(standing: Standing, booking: Booking, nowMs: number): Fit[] {
  const { account, planWeight } = standing;
  const fits = standing.windows.flatMap((window): Fit[] => {
    if (window.usedPercent === null || !boundsModel(window.model, booking.model)) return [];
    const own = drawOn(window, booking, { account, planWeight, nowMs });
    // Large work can use in minutes what is left of a window, or with another fill the next: a reset is no help.
    const isLarge = own.ahead + own.beyond >= LARGE_PERCENT && isCostKnown(costOf(account.cost, booking), window);
    const needOf = ({ unread, ahead, beyond }: Draw): number => unread + ahead + (isLarge ? beyond : 0);
    const needs = [...window.draws, own].map(needOf);
    const roomPercent = ceilingPercent(account, window) - window.usedPercent - sum(needs);
    const errorPercent = Math.hypot(...needs);
    const isUntouched = window.usedPercent <= UNUSED_PERCENT && window.bookedPercent === 0;
    const measured = roomPercent / Math.max(errorPercent, Number.EPSILON);
    const hasItAll = isLarge && isUntouched && measured >= MARGINS.largeAlone;
    const margin = hasItAll ? Math.max(measured, MARGINS.safe) : measured;
    return [{ window, needsPercent: needOf(own), roomPercent, errorPercent, margin, isUntouched }];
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
