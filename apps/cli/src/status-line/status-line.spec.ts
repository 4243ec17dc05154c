import { localUsage } from '@leeway/allocation';
import { statusLineCallOf } from '@leeway/harness/claude/status-line';
import { homePaths } from '@leeway/home/paths';
import { DEFAULT_SETTINGS, HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { mkdirSync, mkdtempSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { statusLine } from './line.js';
import { passOn } from './pass-on.js';

const nowMs = Date.parse('2027-01-04T09:00:00Z');
const inHours = (hours) => new Date(nowMs + hours * HOUR_MS).toISOString();
const given = (session, week, more = {}) => ({
  session_id: 'one',
  rate_limits: {
    five_hour: { used_percentage: session, resets_at: nowMs / 1000 + 3600 },
    seven_day: { used_percentage: week, resets_at: nowMs / 1000 + 128 * 3600 },
  },
  ...more,
});

function viewOf(weeks, more = {}) {
  const profiles = Object.entries(weeks).map(([label, usedPercent]) => ({
    harness: 'claude',
    label,
    folder: `/home/dev/.claude-${label}`,
    identity: label,
    plan: 'max_5x',
    usable: true,
    usage: {
      observedAt: inHours(0),
      windows: [{ id: 'week', usedPercent, windowMinutes: 10_080, resetsAt: inHours(128) }],
    },
  }));
  const accounts = localUsage(profiles, { machine: 'laptop', nowMs }).accounts.map((account) => ({
    ...account,
    profileLabels: [account.label],
  }));
  const tasks = { inFleet: { running: 5, waiting: 0 }, bySession: { one: { running: 2, waiting: 1 } } };
  return { accounts, profiles, tasks, fences: [], settings: DEFAULT_SETTINGS, heardAtMs: nowMs, ...more };
}

function lineFor(input, view, atMs = nowMs) {
  const call = statusLineCallOf(input, { CLAUDE_CONFIG_DIR: '/home/dev/.claude-work' });
  const reading = call.windows.length > 0 ? { observedAt: inHours(0), windows: call.windows } : null;
  return statusLine({ ...call, reading, view, nowMs: atMs, warn: (text) => text });
}

describe('the line', () => {
  it.each([
    [given(28.999999999999996, 10), { work: 10 }, 'work · session 29% · week 10% · 2 tasks running, 1 waiting'],
    [
      given(5, 80, { session_id: 'two' }),
      { work: 80, side: 5 },
      'work · session 5% · week 80% · runs out in 10 h, move to side · 5 tasks running in the fleet',
    ],
    [
      given(5, 80),
      { work: 80, side: 90 },
      'work · session 5% · week 80% · runs out in 10 h · 2 tasks running, 1 waiting',
    ],
    [
      given(100, 10),
      { work: 10, side: 5 },
      'work · session 100% · week 10% · used up, back in 1 h, move to side · 2 tasks running, 1 waiting',
    ],
    [null, { work: 10 }, 'work · week 10% · 5 tasks running in the fleet'],
    [{ rate_limits: { five_hour: { used_percentage: 'x' } } }, null, 'Leeway · usage unknown'],
    [given(5, 10), null, 'Leeway · session 5% · week 10%'],
  ])('%#', (input, weeks, line) => {
    expect(lineFor(input, weeks && viewOf(weeks))).toBe(line);
  });

  it('claims no tasks from a hub that has gone quiet, and no figure from a window that has reset', () => {
    expect(lineFor(given(100, 10), viewOf({ work: 10 }), nowMs + 2 * HOUR_MS)).toBe(
      'work · week 10% · hub last heard 2 h ago',
    );
  });
});

describe('the figures that are passed on', () => {
  const env = { LEEWAY_HOME: mkdtempSync(join(tmpdir(), 'status-')) };
  mkdirSync(homePaths(env).statusLines, { recursive: true });
  const ageOf = (input, atMs) => atMs - Date.parse(passOn(statusLineCallOf(input, env), env, atMs).observedAt);

  it("are as old as the session's last answer", () => {
    const transcript = join(env.LEEWAY_HOME, 'transcript');
    writeFileSync(transcript, '');
    utimesSync(transcript, new Date(nowMs - HOUR_MS), new Date(nowMs - HOUR_MS));
    const after = (answers, session) =>
      given(session, 10, { transcript_path: transcript, cost: { total_api_duration_ms: answers } });
    expect(ageOf(after(1, 5), nowMs)).toBe(HOUR_MS);
    expect(ageOf(after(2, 5), nowMs)).toBe(0);
    expect(ageOf(after(2, 5), nowMs + MINUTE_MS)).toBe(MINUTE_MS);
    expect(ageOf(after(2, 100), nowMs + MINUTE_MS)).toBe(0);
  });
});
