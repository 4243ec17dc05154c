import { DEFAULT_SETTINGS, HOUR_MS } from '@leeway/protocol';
import { DEFAULT_POLICY } from './account-state.js';
import { account, inHours, NOW, reading, seats, session, week } from './accounts.fixture.js';
import { benchFor } from './benches.js';
import { choose, explain } from './choice.js';
import { NOTHING_LEARNED } from './cost.js';
import { shortfallOf } from './shortfall.js';
import { rankAccounts } from './standing.js';
import { resolveWant } from './want.js';

function decide(accounts, want = {}, settings = DEFAULT_SETTINGS) {
  const choice = choose(rankAccounts(accounts, settings, NOW), want, { settings, nowMs: NOW });
  const [best] = choice.verdicts;
  if (!best || best.grade === 'ruled-out') return shortfallOf(choice, NOW);
  return { account: best.standing.account.label, reason: explain(choice, best, NOW) };
}

const second = account('second', [week(45, 84)]);
const codex = (windows) => account('gpt', windows, { harness: 'codex', plan: 'pro' });

describe('rank 1', () => {
  it('is taken when it can carry the work', () => {
    expect(decide([second, account('first', [session(20, 1), week(10, 84)])])).toMatchObject({ account: 'first' });
  });

  it.each([
    ['session', [session(80, 0.9), week(1, 84)], {}, 'pro'],
    ['week', [week(99, 1)], {}, 'max_5x'],
    ['opus week', [week(1, 84), week(99, 84, 'opus')], { model: 'claude-opus-4-5' }, 'max_5x'],
  ])('is passed over when its %s would empty, and the reason says so', (name, windows, want, plan) => {
    const dire = account('second', [week(60, 140)], { plan: 'max_20x' });
    const first = account('first', windows, { plan });
    const { account: chosen, reason } = decide([first, dire], want);
    expect(chosen).toBe('second');
    expect(reason).toContain(`passed over rank 1, first (would run out before the work ends: its ${name} is`);
  });

  it('takes a first hire that is expected to fit, but a task or a second hire only with room to spare', () => {
    const small = (count) =>
      account('small', [session(0, null), week(1, 24)], { plan: 'pro', bookings: seats(count, { minutes: 5 }) });
    expect(decide([small(0), second])).toMatchObject({ account: 'small' });
    expect(decide([small(0), second], { canWait: true })).toMatchObject({ account: 'second' });
    expect(decide([small(1), second]).reason).toContain('passed over rank 1, small (little room: its session is');
  });

  it('is not bound by the window of another model', () => {
    const first = account('first', [week(1, 84), week(100, 84, 'opus')]);
    expect(decide([first, second], { model: 'sonnet' })).toMatchObject({ account: 'first' });
    expect(decide([first, second], { model: 'Opus' })).toMatchObject({ account: 'second' });
  });

  it('needs room only until its reset', () => {
    expect(decide([account('first', [session(95, 0.05), week(1, 84)]), second])).toMatchObject({ account: 'first' });
  });
});

describe('with little room', () => {
  const tight = account('work', [session(80, 2), week(10, 84)]);

  it('a task waits for the reset, while a hire goes ahead', () => {
    expect(decide([tight], { canWait: true })).toMatchObject({
      words: "Starts when work's session resets at 11:00 UTC",
      retryAt: inHours(2),
    });
    expect(decide([tight])).toMatchObject({ account: 'work' });
  });

  it('short work need not wait', () => {
    expect(decide([tight], { canWait: true, minutes: 5 })).toMatchObject({ account: 'work' });
  });

  it('work waits for the last of the windows that it does not fit', () => {
    expect(decide([account('work', [session(99, 2), week(99, 30)])])).toMatchObject({ retryAt: inHours(30) });
  });

  it('work bigger than a whole window starts on a fresh one', () => {
    const small = account('small', [session(0, null), week(0, null)], { plan: 'pro' });
    expect(decide([small], { canWait: true, minutes: 600 })).toMatchObject({ account: 'small' });
  });

  it('a reading still comes before unknown usage', () => {
    expect(decide([account('unknown', null), tight])).toMatchObject({ account: 'work' });
  });
});

describe("the owner's policy", () => {
  const paying = (used, allowOverage) =>
    account('paying', null, {
      reading: reading([week(used, 84)], 0, { paidOverage: true }),
      policy: { ...DEFAULT_POLICY, allowOverage },
    });

  it('keeps a share back', () => {
    const kept = account('kept', [week(69, 24)], { policy: { ...DEFAULT_POLICY, keepBackPercent: 30 } });
    expect(decide([kept]).accounts).toMatchObject([{ reason: expect.stringContaining('69% used, 30% kept back') }]);
  });

  it('stays clear of paid overage by default', () => {
    expect(decide([paying(97, false)]).accounts[0].reason).toContain('could run into paid overage');
    expect(decide([paying(100, false)]).accounts[0].reason).toContain('paid overage is not allowed');
  });

  it('uses allowed overage only as a last resort', () => {
    expect(decide([paying(100, true)]).reason).toContain('would use paid overage');
    expect(decide([paying(100, true), account('free', [week(90, 160)])])).toMatchObject({ account: 'free' });
  });
});

describe('a bench on one model', () => {
  const benched = (isDefaultModel, atMs = NOW) =>
    account('first', [week(1, 84)], {
      benches: [benchFor({ model: 'opus', resetsAt: inHours(-1) }, isDefaultModel, atMs)],
    });

  it.each([
    [false, 'opus', 'second'],
    [false, 'sonnet', 'first'],
    [false, undefined, 'first'],
    [true, undefined, 'second'],
  ])('(the default model: %s) sends work on %s to %s', (isDefaultModel, model, label) => {
    expect(decide([benched(isDefaultModel), second], { model })).toMatchObject({ account: label });
  });

  it('lifts at its time', () => {
    expect(decide([benched(true, NOW - 2 * HOUR_MS), second])).toMatchObject({ account: 'first' });
  });
});

describe('with no harness named', () => {
  it('the preferred harness is taken, however much the other has to spare', () => {
    const accounts = [second, codex([week(0, 10)])];
    expect(decide(accounts)).toMatchObject({ account: 'second' });
    const settings = { ...DEFAULT_SETTINGS, fleet: { preferredHarness: 'codex', default: {} } };
    expect(decide(accounts, {}, settings)).toMatchObject({ account: 'gpt' });
  });

  it('one whose best account is running out of its week is avoided, unless both are', () => {
    const fading = account('fading', [week(70, 100)]);
    expect(decide([fading, codex([week(10, 84)])])).toMatchObject({
      account: 'gpt',
      reason: expect.stringContaining("claude's best account, fading, is on pace to run out of its week"),
    });
    expect(decide([fading, codex([week(70, 100)])])).toMatchObject({ account: 'fading' });
  });

  it('a busy session is no reason to change harness', () => {
    expect(decide([account('busy', [session(30, 4), week(1, 84)]), codex([week(10, 84)])])).toMatchObject({
      account: 'busy',
    });
  });
});

describe('who decides', () => {
  const accounts = [
    { id: 'c1', harness: 'claude', name: 'ada', label: 'default' },
    { id: 'c2', harness: 'claude', name: 'work', label: 'work', profiles: [{ label: 'office' }] },
    { id: 'x1', harness: 'codex', name: 'ada-codex', label: 'default' },
    { id: 'x2', harness: 'codex', name: 'Side', label: 'gpt' },
  ];
  const resolved = (request, fleetDefault = {}) =>
    resolveWant(request, accounts, {
      ...DEFAULT_SETTINGS,
      roles: { reviewer: { harness: 'codex', model: 'gpt-5' } },
      fleet: { preferredHarness: 'claude', default: fleetDefault },
    });
  const named = (accountId, by) => ({ accountId, by });

  it.each([
    [{}, { account: 'work' }, { harness: 'claude', named: named('c2', 'the fleet default') }],
    [{ role: 'reviewer' }, { account: 'work', model: 'opus' }, { harness: 'codex', model: 'gpt-5' }],
    [{ harness: 'codex' }, { account: 'work' }, { harness: 'codex' }],
    [{ account: 'gpt' }, { harness: 'claude', model: 'opus' }, { harness: 'codex', named: named('x2', 'the request') }],
    [{ account: 'default' }, { harness: 'codex' }, { harness: 'codex', named: named('x1', 'the request') }],
    [{ account: 'ada-codex' }, { harness: 'claude' }, { harness: 'codex', named: named('x1', 'the request') }],
    [{ account: 'side' }, {}, { harness: 'codex', named: named('x2', 'the request') }],
    [{ account: 'office' }, {}, { harness: 'claude', named: named('c2', 'the request') }],
    [{ model: 'opus' }, { harness: 'codex' }, { harness: 'claude', model: 'opus' }],
  ])('%j under the fleet default %j is %j', (request, fleetDefault, want) => {
    expect(resolved(request, fleetDefault)).toEqual(want);
  });

  it.each([
    [{ account: 'default' }, 'ambiguous_account'],
    [{ account: 'work', harness: 'codex' }, 'account_unavailable'],
    [{ role: 'toString' }, 'invalid_request'],
  ])('%j is refused as %s', (request, code) => {
    expect(resolved(request)).toMatchObject({ code });
  });

  it('tells two accounts of one label apart by harness, and says how', () => {
    expect(resolved({ account: 'default' }).detail).toContain('ada (claude), ada-codex (codex)');
    expect(resolved({ account: 'codex:default' })).toMatchObject({ harness: 'codex' });
  });
});

describe('when one job is known to take most of a session', () => {
  const windows = [
    { kind: 'session', amount: 800, hours: 10 },
    { kind: 'week', amount: 120, hours: 10 },
  ];
  const cost = { ...NOTHING_LEARNED, windows };
  const begun = (rest) => account('begun', [session(30, 0.5), week(10, 24)], rest);
  const empty = (rest) => account('empty', [session(0, null), week(45, 84)], rest);

  it.each([true, false])('work goes to an empty session, though rank 1 soon resets (can wait: %s)', (canWait) => {
    expect(decide([begun({ cost }), empty({ cost })], { canWait })).toMatchObject({ account: 'empty' });
  });

  it('empty sessions are taken in rank order', () => {
    const first = account('first', [session(0, null), week(10, 84)], { cost });
    const cheaper = { ...cost, windows: [{ ...windows[0], amount: 700 }, windows[1]] };
    expect(decide([empty({ cost: cheaper }), first])).toMatchObject({ account: 'first' });
  });

  it("an account with no evidence starts from its harness's other accounts", () => {
    expect(decide([begun(), empty({ cost })])).toMatchObject({ account: 'empty' });
    expect(decide([begun(), empty({ cost, harness: 'codex', plan: 'plus' })])).toMatchObject({ account: 'begun' });
  });

  it('with no evidence anywhere, a lone hire takes rank 1', () => {
    expect(decide([begun(), empty()])).toMatchObject({ account: 'begun' });
  });
});
