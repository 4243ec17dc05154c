import { localUsage } from '@leeway/allocation';
import { HOUR_MS } from '@leeway/protocol';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { plainCopy } from '../terminal/plain.js';
import { noAccountsView, usageView } from './usage.js';

const nowMs = Date.parse('2027-01-04T09:00:00Z');
const inHours = (hours) => new Date(nowMs + hours * HOUR_MS).toISOString();
const week = (usedPercent, hours, more = {}) => ({
  id: 'week',
  usedPercent,
  windowMinutes: 10_080,
  resetsAt: inHours(hours),
  ...more,
});

function profile(label, windows, { ageHours = 1 / 30, ...more } = {}) {
  const usage = windows && { observedAt: inHours(-ageHours), windows };
  return { harness: 'claude', label, identity: label, email: null, plan: 'max_5x', usable: true, usage, ...more };
}

const usageOf = (profiles) => localUsage(profiles, { machine: 'laptop', nowMs });
const render = (profiles, columns = 80) => usageView(plainCopy(usageOf(profiles)), { columns, nowMs });
const weekLine = (profiles) => render(profiles).find((line) => line.startsWith('    week '));

it('shows each account by rank, with what its pace means and each figure once, and then the next hire', () => {
  const profiles = [
    profile('work', [week(84, 113.7146)], { plan: 'max_20x', ageHours: 0 }),
    profile('personal', [week(1, 103.698)]),
  ];
  const lines = render(profiles);

  expect(lines.slice(1).map((line) => line.replace(/ on \w+day +/, ' on DAY  '))).toEqual([
    ' 1  personal  about 95% will expire unused on DAY  read 2 min ago',
    '    week        █░░░░░░░░░░░░░░░    1%  resets in 4.3 days · using 0.4% a day',
    '    +0.23 spare/day at weight 1 · Max 5x · laptop',
    '',
    ' 2  work  runs out in 10.3 h                                         read 0s ago',
    '    week        █████████████░░░   84%  resets in 4.7 days · using 37% a day',
    '    -1.35 spare/day at weight 4 · Max 20x · laptop',
    '',
    'Next Claude hire: personal',
  ]);
});

it('ranks for one model, whose own limit may be reached', () => {
  const opus = (used) => week(used, 50, { id: 'week:opus', model: 'opus' });
  const profiles = [
    profile('roomy', [week(1, 100), opus(100)]),
    profile('busy', [week(30, 100), opus(5)]),
    profile('other', [week(1, 100)], { harness: 'codex' }),
  ];
  const text = usageView(localUsage(profiles, { machine: 'laptop', nowMs, model: 'opus' }), {
    columns: 80,
    nowMs,
  }).join('\n');
  expect(text).toMatch(/ 1 {2}busy [^]* - {2}roomy {2}used up, back in 2.1 days[^]*Next Claude hire: busy$/);
  expect(text).not.toContain('other');
});

it('never shows unknown or assumed usage as a percentage or as an empty bar', () => {
  expect(weekLine([profile('a', [week(0, 100)])])).toMatch(/░{16} +0%/);
  expect(weekLine([profile('a', [week(null, 100)])])).toMatch(/·{16} +\? {2}unknown/);
  expect(weekLine([profile('a', [week(90, -1)], { ageHours: 2 })])).toMatch(/·{16} +\? {2}has reset, assumed fresh/);
  expect(render([profile('a', null)])[1]).toMatch(/a {2}usage unknown +never read$/);
});

it('marks a stale reading without relying on colour', () => {
  const stale = [profile('a', [week(50, 100)], { ageHours: 5 })];
  expect(render(stale)[1]).toContain('STALE, read 5 h ago');
  expect(weekLine(stale)).toMatch(/▚{8}░{8} +~50%/);
});

it('fills the bar only when the window is used up', () => {
  expect(weekLine([profile('a', [week(99.6, 1)])])).toMatch(/█{15}░ +99%/);
  expect(weekLine([profile('a', [week(130, 1)])])).toMatch(/█{16} +130%.*used up/);
});

it('says why there is no next hire', () => {
  const lines = render([profile('a', null, { usable: false, reason: 'Signed out.' })]);
  expect(lines[1]).toMatch(/^ - {2}a {2}not usable /);
  expect(lines.join('\n')).toContain('Next Claude hire: none.');
});

it('fits the screen and holds no control character, whatever its names are', () => {
  const name = fc.oneof(
    fc.string({ unit: fc.constantFrom('仕', '事', '👩‍💻', 'é', 'w', ' '), minLength: 1, maxLength: 60, size: 'max' }),
    fc.constantFrom('\x1b[2Jwiped', 'bell\x07', 'two\nlines', '\x1b]0;title\x07x', '\u202eflipped', '\x9b31mred'),
  );
  fc.assert(
    fc.property(
      name,
      name,
      fc.integer({ min: 0, max: 120 }),
      fc.constantFrom(0, 30),
      fc.constantFrom(60, 80, 120),
      (label, model, used, ageHours, columns) => {
        const windows = [week(used, 100), week(used, 100, { id: 'week:x', model })];
        for (const line of render([profile(label, windows, { ageHours })], columns)) {
          // One word that is wider than the screen is left whole.
          if (
            line
              .replace(/^Next Claude hire:/, '')
              .trim()
              .includes(' ')
          )
            expect(stringWidth(line)).toBeLessThanOrEqual(columns);
          expect(line).not.toMatch(/[\p{Cc}\u202e]/u);
        }
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

it('says where it looked, and offers the demo, when there is no account', () => {
  const text = noAccountsView([{ machine: 'laptop', folders: ['/home/dev/.claude'] }], 'leeway demo').join('\n');
  expect(text).toContain('On laptop, Leeway looked in:\n  /home/dev/.claude');
  expect(text).toMatch(/\n {2}leeway demo$/);
});
