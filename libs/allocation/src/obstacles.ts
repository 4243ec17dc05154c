import { type AccountCondition, windowKind } from '@leeway/protocol';
import type { AccountState } from './account-state.js';
import { benchesOn } from './benches.js';
import { boundsModel } from './models.js';
import { lowest } from './order.js';
import { windowName, type WindowNow } from './windows.js';
import { clause, clockWords, percentWords } from './words.js';

/** Why an account cannot take work now. */
export interface Obstacle {
  kind: 'held' | 'unusable' | 'out-of-reach' | 'fenced' | 'quota' | 'spare';
  words: string;
  /** The account's condition, when this keeps it from every hire. */
  state?: AccountCondition['state'];
  /** When time alone removes it, and what happens then: "session resets". */
  lifts?: { atMs: number; event: string };
}

export function resetOf(window: WindowNow): Obstacle['lifts'] {
  return window.resetsAtMs === null ? undefined : { atMs: window.resetsAtMs, event: `${windowName(window)} resets` };
}

export function lastToLift(obstacles: Obstacle[]): Obstacle | null {
  return lowest(obstacles, ({ lifts }) => -(lifts?.atMs ?? 0)) ?? null;
}

/** Past 100%, work on this account goes on at a price that its owner accepts. */
export function mayUseOverage({ policy, reading }: AccountState): boolean {
  return policy.allowOverage && policy.keepBackPercent === 0 && reading?.paidOverage === true;
}

/** How full hires may make a window. */
export function ceilingPercent({ policy }: AccountState, window: WindowNow): number {
  return window.model === null ? 100 - policy.keepBackPercent : 100;
}

function untilReset(window: WindowNow, nowMs: number): string {
  return window.resetsAtMs === null
    ? 'until a newer reading'
    : `until it resets ${clockWords(window.resetsAtMs, nowMs)}`;
}

function fullWindows(account: AccountState, windows: WindowNow[], nowMs: number): Obstacle[] {
  if (mayUseOverage(account)) return [];
  return windows.flatMap((window): Obstacle[] => {
    const used = window.usedPercent ?? 0;
    if (used < ceilingPercent(account, window)) return [];
    const kept = used < 100 ? ` and the last ${percentWords(account.policy.keepBackPercent)} is kept back` : '';
    const overage = used >= 100 && account.reading?.paidOverage ? ' (paid overage is not allowed)' : '';
    const words = `${windowName(window)} is ${percentWords(used)} used${kept}, ${untilReset(window, nowMs)}${overage}`;
    return [{ kind: 'quota', state: kept ? 'kept-back' : 'used-up', words, lifts: resetOf(window) }];
  });
}

/** The vendor does not say which window blocks, so the one that was fullest is taken to. */
function vendorBlock(account: AccountState, windows: WindowNow[], nowMs: number): Obstacle[] {
  const { reading } = account;
  if (!reading?.blocked) return [];
  const allModel = reading.windows.filter(({ model }) => !model);
  const fullest = lowest(allModel, ({ usedPercent }) => -(usedPercent ?? 0));
  // What is blocked is the included usage, and credits carry on from where that is used up.
  if (mayUseOverage(account) && (fullest?.usedPercent ?? 100) >= 100) return [];
  const window = fullest && windows.find(({ kind }) => kind === windowKind(fullest));
  if (window?.state === 'assumed') return [];
  const lifts = window && resetOf(window);
  const until = lifts ? `its ${lifts.event} ${clockWords(lifts.atMs, nowMs)}` : 'a newer reading';
  return [{ kind: 'quota', state: 'blocked', words: `blocked by the vendor until ${until}`, lifts }];
}

/** Of the limits that work on `model` has already reached, the one that lifts last. */
export function quotaObstacle(
  account: AccountState,
  windows: WindowNow[],
  model: string | null,
  nowMs: number,
): Obstacle | null {
  const bounding = windows.filter((window) => boundsModel(window.model, model));
  const benched = benchesOn(account.benches, model, nowMs).map((bench): Obstacle => {
    const limit = bench.model === null ? 'limit' : `${bench.model} limit`;
    const when = clockWords(bench.untilMs, nowMs);
    const words = bench.isExact
      ? `benched: it refused the model ${bench.model}, which is tried again ${when}`
      : `benched: work hit its ${limit}, which lifts ${when}`;
    return { kind: 'quota', state: 'benched', words, lifts: { atMs: bench.untilMs, event: `${limit} lifts` } };
  });
  const reached = [...fullWindows(account, bounding, nowMs), ...vendorBlock(account, windows, nowMs), ...benched];
  return lastToLift(reached);
}

/** What keeps an account from every hire. */
export function obstacleTo(account: AccountState, windows: WindowNow[], nowMs: number): Obstacle | null {
  const { hold, usable, trouble, outOfReach, benches } = account;
  if (hold)
    return { kind: 'held', state: 'held', words: `held by the owner${hold.reason ? `: ${clause(hold.reason)}` : ''}` };
  if (!usable)
    return { kind: 'unusable', state: 'unusable', words: `not usable${trouble ? `: ${clause(trouble)}` : ''}` };
  if (outOfReach) return { kind: 'out-of-reach', ...outOfReach };
  return quotaObstacle({ ...account, benches: benches.filter(({ model }) => model === null) }, windows, null, nowMs);
}
