import { DEFAULT_SETTINGS, HOUR_MS } from '@leeway/protocol';
import { DEFAULT_POLICY } from './account-state.js';
import { NOTHING_LEARNED } from './cost.js';
import { usageOf } from './usage.js';

export const NOW = Date.parse('2027-01-04T09:00:00Z');

export const inHours = (hours) => new Date(NOW + hours * HOUR_MS).toISOString();

const windowOf = (period, windowMinutes) => (usedPercent, hoursToReset, model?) => ({
  id: model ? `${period}:${model}` : period,
  model,
  usedPercent,
  windowMinutes,
  resetsAt: hoursToReset === null ? null : inHours(hoursToReset),
});
export const week = windowOf('week', 10080);
export const session = windowOf('session', 300);

export const reading = (windows, hoursAgo = 0, flags = {}) => ({ observedAt: inHours(-hoursAgo), windows, ...flags });

export const account = (label, windows, rest = {}) => ({
  id: `id-${label}`,
  harness: 'claude',
  name: label,
  label,
  email: null,
  plan: 'max_5x',
  machines: ['desk'],
  usable: true,
  trouble: null,
  outOfReach: null,
  reading: windows && reading(windows),
  hold: null,
  policy: DEFAULT_POLICY,
  benches: [],
  seats: 0,
  bookings: [],
  cost: NOTHING_LEARNED,
  trends: {},
  ...rest,
});

export const seats = (count, rest = {}) =>
  Array.from({ length: count }, () => ({ model: null, minutes: null, startedAtMs: NOW, ...rest }));

export const ranked = (...accounts) => usageOf(accounts, DEFAULT_SETTINGS, NOW).accounts;
export const shown = (...parts: Parameters<typeof account>) => ranked(account(...parts))[0];
