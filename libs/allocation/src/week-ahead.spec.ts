import { DEFAULT_SETTINGS, HOUR_MS } from '@leeway/protocol';
import { DEFAULT_POLICY } from './account-state.js';
import { account, inHours, NOW, session, week } from './accounts.fixture.js';
import { harnessesAhead } from './harness-ahead.js';
import { rankAccounts } from './standing.js';
import { accountAhead } from './week-ahead.js';

const ranked = (...accounts) => rankAccounts(accounts, DEFAULT_SETTINGS, NOW);

describe('an account', () => {
  const ahead = (windows, rest) => accountAhead(ranked(account('work', windows, rest))[0], 12, NOW);

  it('shows what it will lose, and how much of that spare work may take', () => {
    const shown = ahead([session(5, 2), week(30, 84)], { policy: { ...DEFAULT_POLICY, keepBackPercent: 10 } });
    expect(shown).toMatchObject({
      resetsAt: inHours(84),
      sessionResetsAt: inHours(2),
      basis: 'average',
      runsOutAt: null,
      expiresPercent: 40,
      spare: { percent: 30 },
    });
    expect([shown.points[0], shown.points.at(-1)]).toEqual([
      { at: inHours(0), usedPercent: 30 },
      { at: inHours(84), usedPercent: 60 },
    ]);
  });

  it('shows where it runs out', () => {
    expect(ahead([week(75, 84)])).toMatchObject({ runsOutAt: inHours(28), expiresPercent: 0, spare: null });
  });

  it('plans no spare work while it is held', () => {
    expect(ahead([week(30, 84)], { hold: { reason: null } })).toMatchObject({ expiresPercent: 40, spare: null });
  });

  const benchedFor = (hours) => ({ benches: [{ model: null, untilMs: NOW + hours * HOUR_MS }] });

  it.each([
    ['now, while it can be used', session(5, 1.4), {}, inHours(0)],
    ['once a used-up session has reset', session(100, 1.4), {}, inHours(1.5)],
    ['once its bench has lifted', session(5, 1.4), benchedFor(3), inHours(3)],
    ['never, if it is benched until its week resets', session(5, 1.4), benchedFor(12), undefined],
    ['never, if nothing says when its session resets', session(100, null), {}, undefined],
  ])('starts spare work that is due %s', (_, sessionWindow, rest, startsAt) => {
    expect(ahead([sessionWindow, week(30, 12)], rest).spare?.startsAt).toBe(startsAt);
  });

  it.each([[null], [[week(null, 84)]], [[week(0, null)]], [[week(2, 166)]]])('projects nothing from %j', (windows) => {
    expect(ahead(windows)).toMatchObject({ basis: null, points: [], expiresPercent: null, spare: null });
  });
});

describe('a harness', () => {
  const whole = (...accounts) => harnessesAhead(ranked(...accounts), NOW)[0];
  const fading = account('fading', [week(75, 84)]);
  const roomy = (rest) => account('roomy', [week(10, 84)], rest);

  it('lasts when another account can take the work of one that runs out', () => {
    expect(whole(fading, roomy())).toMatchObject({ lasts: true, words: expect.stringContaining('steered off') });
  });

  it.each([
    ['too small', { plan: 'pro' }],
    ['held', { hold: { reason: null } }],
    ['fenced', { policy: { ...DEFAULT_POLICY, folders: ['/client'] } }],
    ['mostly kept back', { policy: { ...DEFAULT_POLICY, keepBackPercent: 70 } }],
  ])('does not when the other is %s', (_, rest) => {
    const { lasts, runsOutAt } = whole(fading, roomy(rest));
    expect(lasts).toBe(false);
    expect(Date.parse(runsOutAt)).toBeGreaterThanOrEqual(NOW + 27 * HOUR_MS);
  });

  it('counts a reset that comes in time', () => {
    expect(whole(fading, account('renewed', [week(85, 20)])).lasts).toBe(true);
    expect(whole(fading, account('late', [week(55, 80)])).lasts).toBe(false);
  });

  it('says what it does not know', () => {
    expect(whole(account('new', [week(2, 166)]))).toMatchObject({ lasts: null });
    expect(whole(fading, account('unread', null)).words).toContain('leaving out 1 account of unknown usage');
  });
});
