import { durationWords, MINUTE_MS } from '@leeway/protocol/durations';
import { spareWords } from '@leeway/protocol/account-words';
import { mayUseOverage } from './obstacles.js';
import type { BookedWindow, Standing } from './standing.js';
import { windowName, type WindowNow } from './windows.js';
import { clause, clockWords, countWords, percentWords } from './words.js';

/** Three missed polls. */
export const STALE_AFTER_MS = 15 * MINUTE_MS;

function usedWords(window: WindowNow): string {
  const name = windowName(window);
  if (window.usedPercent === null) return `${name} unknown`;
  if (window.state === 'assumed') return `${name} assumed fresh, as its reset has passed with no newer reading`;
  return `${name} ${percentWords(window.usedPercent)} used`;
}

function runOutWords({ runsOutAtMs }: WindowNow, nowMs: number): string {
  if (runsOutAtMs === null) return '';
  return runsOutAtMs <= nowMs ? ', used up' : `, on pace to run out in ${durationWords(runsOutAtMs - nowMs)}`;
}

/** Why its forecast is not simply that pace. */
function courseWords({ sparePercent, rhythm }: BookedWindow): string {
  const spare = sparePercent >= 1 ? `, with ${percentWords(Math.round(sparePercent))} used by spare work` : '';
  return rhythm ? `${spare}, forecast by its weekly rhythm` : spare;
}

/** Every number that the formula takes from the window. */
function paceWords(window: BookedWindow, nowMs: number): string {
  if (window.state === 'assumed') return usedWords(window);
  if (window.state === 'not-started') return `${usedWords(window)}, not started`;
  const pace =
    window.percentPerDay === null ? 'too early to tell its pace' : `using ${percentWords(window.percentPerDay)} a day`;
  return `${usedWords(window)}, resets in ${durationWords(window.untilResetMs)}, ${pace}${courseWords(window)}${runOutWords(window, nowMs)}`;
}

function weightWords({ account: { plan }, planWeight, isWeightKnown }: Standing): string {
  if (plan === null) return 'plan unreported, so weight 1';
  return isWeightKnown ? `${plan}, weight ${planWeight}` : `${plan} has no known weight, so weight 1`;
}

function spareClauses(standing: Standing, nowMs: number): string[] {
  const { account, spare, spareAfterBookings: booked, windows } = standing;
  if (!spare || !booked) return ['usage unknown, so it ranks after every reading'];
  const clauses = [
    `${spareWords(spare.perDay)} spare a day (${weightWords(standing)}): ${paceWords(spare.binding, nowMs)}`,
  ];
  if (spareWords(booked.perDay) !== spareWords(spare.perDay)) {
    const share = `${percentWords(booked.binding.bookedPercent)} of the ${windowName(booked.binding)}`;
    clauses.push(
      `${spareWords(booked.perDay)} after ${share} booked by ${countWords(account.bookings.length, 'seat')}`,
    );
  }
  const others = windows.filter((window) => window.model === null && window !== spare.binding);
  const noteworthy = others.filter(({ state, runsOutAtMs }) => state === 'assumed' || runsOutAtMs !== null);
  return [...clauses, ...noteworthy.map((window) => usedWords(window) + runOutWords(window, nowMs))];
}

function modelClauses({ account, windows }: Standing, nowMs: number): string[] {
  const scoped = windows.filter(({ model }) => model !== null);
  const benched = account.benches.filter(({ untilMs }) => untilMs > nowMs);
  return [
    ...scoped.map((window) => `${usedWords(window)}${runOutWords(window, nowMs)} (that model only)`),
    ...benched.flatMap(({ model, untilMs }) => (model ? `${model} benched, back ${clockWords(untilMs, nowMs)}` : [])),
  ];
}

function caveats({ account, windows }: Standing, nowMs: number): string[] {
  const ageMs = account.reading ? nowMs - Date.parse(account.reading.observedAt) : 0;
  const isPaying = mayUseOverage(account) && windows.some(({ usedPercent }) => (usedPercent ?? 0) >= 100);
  return [
    isPaying && 'on paid overage',
    ageMs > STALE_AFTER_MS && `stale: read ${durationWords(ageMs)} ago`,
    account.usable && account.trouble !== null && clause(account.trouble),
  ].filter((words) => words !== false);
}

/** One line that a person can check against the account's numbers. */
export function reasonFor(standing: Standing, nowMs: number): string {
  const { obstacle } = standing;
  const main = obstacle ? [obstacle.words] : [...spareClauses(standing, nowMs), ...modelClauses(standing, nowMs)];
  return [...main, ...caveats(standing, nowMs)].join('; ');
}
