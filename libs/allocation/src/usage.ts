import type { HarnessName, PacedAccount, PacedWindow, Recommendation, Usage, WorkerAccounts } from '@leeway/protocol';
import { MINUTE_MS, SECOND_MS } from '@leeway/protocol/durations';
import { perHarness } from '@leeway/protocol/harnesses';
import type { AccountState, AllocationSettings } from './account-state.js';
import { type Choice, choose, explain } from './choice.js';
import { accountCondition } from './condition.js';
import { headlineOf } from './headline.js';
import { fenceAgainst, fencesOf } from './fences.js';
import { harnessOfModel } from './models.js';
import { type Obstacle, quotaObstacle } from './obstacles.js';
import { byKeys, lowest } from './order.js';
import { reasonFor, STALE_AFTER_MS } from './reasons.js';
import { shortfallOf, shortfallWords } from './shortfall.js';
import { type BookedWindow, rankAccounts, type Standing } from './standing.js';
import { resolveWant } from './want.js';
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

function describeAccount(
  standing: Standing,
  recommendations: Recommendation[],
  nowMs: number,
  model?: string,
): PacedAccount {
  const { account, spare, spareAfterBookings } = standing;
  const allModel = standing.windows.filter(({ model }) => model === null);
  const fullestPercent = Math.max(...allModel.map(({ usedPercent }) => usedPercent ?? 0));
  return {
    id: account.id,
    harness: account.harness,
    name: account.name,
    label: account.label,
    email: account.email,
    plan: account.plan,
    machines: account.machines,
    usable: account.usable,
    trouble: account.trouble,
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
    condition: accountCondition(standing),
    nextHire: recommendations.some(({ accountId }) => accountId === account.id),
    rank: standing.rank,
    sparePerDay: spare && rounded(spare.perDay),
    spareAfterBookings: spareAfterBookings && rounded(spareAfterBookings.perDay),
    runsOutAt: isoTime(lowest(allModel, ({ runsOutAtMs }) => runsOutAtMs ?? Infinity)?.runsOutAtMs ?? null),
    headline: headlineOf(standing, nowMs, model),
    reason: reasonFor(standing, nowMs),
  };
}

/** Where a plain hire of each harness would go, starting with the harness that one naming none would take. */
function recommend(
  standings: Standing[],
  settings: AllocationSettings,
  nowMs: number,
  model?: string,
): Recommendation[] {
  const accounts = standings.map(({ account }) => account);
  const choiceFor = (harness?: HarnessName): Choice => {
    const want = resolveWant({ harness, model }, accounts, settings);
    const objection = ({ account }: Standing): Obstacle | null => fenceAgainst(fencesOf([account]), account.id, {});
    return choose(standings, 'code' in want ? { harness } : want, { settings, nowMs, objection });
  };
  const first = choiceFor().verdicts[0]?.standing.account.harness;
  const harnesses = [...new Set(accounts.map(({ harness }) => harness))].sort(byKeys((harness) => [harness !== first]));

  return harnesses.map((harness) => {
    const want = resolveWant({ harness, model }, accounts, settings);
    if ('code' in want) return { harness, account: null, accountId: null, reason: want.detail };
    const choice = choiceFor(harness);
    const [best] = choice.verdicts;
    if (!best || best.grade === 'ruled-out') {
      return {
        harness,
        account: null,
        accountName: null,
        accountId: null,
        reason: shortfallWords(shortfallOf(choice, nowMs)),
      };
    }
    const { name, label, id } = best.standing.account;
    return { harness, account: label, accountName: name, accountId: id, reason: explain(choice, best, nowMs) };
  });
}

/** Only the accounts that run the model, with those whose limit on it is reached out of the ranking. */
function forModel(standings: Standing[], model: string, nowMs: number): Standing[] {
  const ranked = perHarness(() => 0);
  return standings
    .filter(({ account }) => account.harness === (harnessOfModel(model) ?? account.harness))
    .map((standing) => {
      const { account, windows } = standing;
      const obstacle = standing.obstacle ?? quotaObstacle(account, windows, model, nowMs);
      return { ...standing, obstacle, rank: obstacle ? null : ++ranked[account.harness] };
    })
    .sort(byKeys(({ account, rank }) => [account.harness, rank ?? Infinity]));
}

/** The body of `GET /v1/usage`. */
export function usageOf(
  accounts: readonly AccountState[],
  settings: AllocationSettings,
  nowMs: number,
  model?: string,
): Usage {
  const all = rankAccounts(accounts, settings, nowMs);
  const standings = model === undefined ? all : forModel(all, model, nowMs);
  const recommendations = recommend(standings, settings, nowMs, model);
  return {
    observedAt: isoTime(nowMs),
    accounts: standings.map((standing) => describeAccount(standing, recommendations, nowMs, model)),
    recommendations,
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
