import type { UsageWindow } from './readings.js';

export const SESSION_MINUTES = 5 * 60;
export const WEEK_MINUTES = 7 * 24 * 60;

const NAMED_LENGTHS = new Map([
  [SESSION_MINUTES, 'session'],
  [24 * 60, 'day'],
  [WEEK_MINUTES, 'week'],
  [30 * 24 * 60, 'month'],
]);

/** `session`, `week`, `week:opus`: what makes two readings' windows the same one, whatever slot or id each came with. */
export function windowKind({ windowMinutes, model }: Pick<UsageWindow, 'windowMinutes' | 'model'>): string {
  const length = NAMED_LENGTHS.get(windowMinutes) ?? `${windowMinutes}min`;
  return model ? `${length}:${model}` : length;
}
