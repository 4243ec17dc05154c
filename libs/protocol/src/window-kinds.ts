import type { UsageWindow } from './readings.js';

export const SESSION_MINUTES = 5 * 60;
export const WEEK_MINUTES = 7 * 24 * 60;
export const MONTH_MINUTES = 30 * 24 * 60;

/** The id of a window that counts money spent against a monthly cap, on a seat that has no other limit. */
export const SPEND_CAP = 'spend-cap';

const NAMED_LENGTHS = new Map([
  [SESSION_MINUTES, 'session'],
  [24 * 60, 'day'],
  [WEEK_MINUTES, 'week'],
  [MONTH_MINUTES, 'month'],
]);

/** `session`, `week`, `week:opus`: what makes two readings' windows the same one, whatever slot or id each came with. */
export function windowKind({ windowMinutes, model }: Pick<UsageWindow, 'windowMinutes' | 'model'>): string {
  const length = NAMED_LENGTHS.get(windowMinutes) ?? `${windowMinutes}min`;
  return model ? `${length}:${model}` : length;
}
