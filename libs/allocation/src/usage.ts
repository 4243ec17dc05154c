import type { PacedAccount, PacedWindow, Recommendation, Usage, WorkerAccounts } from '@leeway/protocol';
import { MINUTE_MS, SECOND_MS } from '@leeway/protocol/durations';
import type { AccountState, AllocationSettings } from './account-state.js';
import { choose, explain, harnessOrder } from './choice.js';
import { fenceAround } from './obstacles.js';
import { lowest } from './order.js';
import { reasonFor, STALE_AFTER_MS } from './reasons.js';
import { shortfallOf, shortfallWords } from './shortfall.js';
import { type BookedWindow, rankAccounts, type Standing } from './standing.js';
import { elapsedMs } from './windows.js';
import { isoTime } from './words.js';

const rounded = (value: number): number => Math.round(value * 1e6) / 1e6;

function describeWindow(window: BookedWindow, reportedReset: string | null): PacedWindow {
  return {
    id: window.id,
    ...(window.model !== null && { model: window.model }),
    usedPercent: window.usedPercent,
    windowMinutes: window.lengthMs / MINUTE_MS,
    resetsAt: window.state === 'measured' || window.state === 'unknown' ? reportedReset : null,
    state: window.state,
    bookedPercent: rounded(window.bookedPercent),
    pace: {
      evenPercent: rounded((100 * elapsedMs(window)) / window.lengthMs),
      percentPerDay: window.percentPerDay && rounded(window.percentPerDay),
      runsOutAt: isoTime(window.runsOutAtMs),
    },
  };
}

function describeUsage({ account: { reading }, windows }: Standing, nowMs: number): PacedAccount['usage'] {
  if (!reading) return null;
  const ageMs = Math.max(0, nowMs - Date.parse(reading.observedAt));
  return {
    ...reading,
    ageSeconds: Math.round(ageMs / SECOND_MS),
    stale: ageMs > STALE_AFTER_MS,
    windows: windows.map((window, index) => describeWindow(window, reading.windows[index]?.resetsAt ?? null)),
  };
}

function describeAccount(standing: Standing, nowMs: number): PacedAccount {
  const { account, spare, spareAfterBookings } = standing;
  const allModel = standing.windows.filter(({ model }) => model === null);
  const fullestPercent = Math.max(...allModel.map(({ usedPercent }) => usedPercent ?? 0));
  return {
    id: account.id,
    harness: account.harness,
    label: account.label,
    email: account.email,
    plan: account.plan,
    machines: account.machines,
    usable: account.usable,
    held: account.hold !== null,
    holdReason: account.hold?.reason ?? null,
    policy: account.policy,
    benches: account.benches
      .filter(({ untilMs }) => untilMs > nowMs)
      .map(({ model, untilMs }) => ({ model, until: isoTime(untilMs) })),
    seats: account.seats,
    headroom: spare && rounded(Math.max(0, 1 - fullestPercent / 100)),
    usage: describeUsage(standing, nowMs),
    planWeight: standing.planWeight,
    eligible: standing.obstacle === null,
    rank: standing.rank,
    sparePerDay: spare && rounded(spare.perDay),
    spareAfterBookings: spareAfterBookings && rounded(spareAfterBookings.perDay),
    runsOutAt: isoTime(lowest(allModel, ({ runsOutAtMs }) => runsOutAtMs ?? Infinity)?.runsOutAtMs ?? null),
    reason: reasonFor(standing, nowMs),
  };
}

/** Each harness's next hire by rank, as the choice itself would make it. */
function recommend(standings: Standing[], settings: AllocationSettings, nowMs: number): Recommendation[] {
  const context = { settings, nowMs, objection: ({ account }: Standing) => fenceAround(account) };
  const harnesses = new Set(standings.map(({ account }) => account.harness));
  const choices = [...harnesses].map((harness) => choose(standings, { harness }, context));
  const best = choices.flatMap(({ verdicts }) => verdicts.slice(0, 1));

  return harnessOrder(best, settings.fleet.preferredHarness).flatMap((harness): Recommendation[] => {
    const choice = choices.find(({ want }) => want.harness === harness);
    const verdict = choice?.verdicts[0];
    if (!verdict) return [];
    const shortfall = shortfallOf(choice, nowMs);
    if (shortfall) return [{ harness, account: null, accountId: null, reason: shortfallWords(shortfall) }];
    const { label, id } = verdict.standing.account;
    return [{ harness, account: label, accountId: id, reason: explain(choice, verdict, nowMs) }];
  });
}

/** The body of `GET /v1/usage`. */
export function usageOf(accounts: readonly AccountState[], settings: AllocationSettings, nowMs: number): Usage {
  const standings = rankAccounts(accounts, settings, nowMs);
  return {
    observedAt: isoTime(nowMs),
    accounts: standings.map((standing) => describeAccount(standing, nowMs)),
    recommendations: recommend(standings, settings, nowMs),
    settings: settings.usage,
  };
}

/** The body of `GET /v1/worker-accounts`. */
export function withoutPace({ observedAt, accounts, recommendations }: Usage): WorkerAccounts {
  return {
    observedAt,
    accounts: accounts.map((account) => ({
      ...account,
      usage: account.usage && { ...account.usage, windows: account.usage.windows.map(({ pace, ...window }) => window) },
    })),
    recommendations,
  };
}
