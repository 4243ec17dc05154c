import 'reflect-metadata';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import type { Profile } from '@leeway/harness';
import { MINUTE_MS, type PollClaim, type PollTurn, type ProfileReport, type Reading } from '@leeway/protocol';
import type { INestApplicationContext } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { eventually } from '../../../../test/support/eventually.js';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { ManualClock } from '../platform/manual-clock.fixture.js';
import { PlatformModule } from '../platform/platform.module.js';
import { Reporter } from '../uplink/reporter.js';
import { UplinkModule } from '../uplink/uplink.module.js';
import { Uplink } from '../uplink/uplink.js';
import { AccountsModule } from './accounts.module.js';
import { AccountsService } from './accounts.service.js';
import { MachineHarnesses } from './machine-harnesses.js';
import { ProfileMonitor } from './profile-monitor.js';

const SIGNED_OUT = {
  usable: false,
  signedOut: true,
  reason: 'Signed out.',
  identity: null,
  email: null,
  plan: null,
  usage: null,
};
const REFUSED = { reason: 'It answered 429.', usage: null };

let home: string;
let clock: ManualClock;
let app: INestApplicationContext;
let accounts: AccountsService;
let reads: string[];
let claims: PollClaim[];
/** Null while the hub is out of reach. */
let turn: PollTurn | null;
let answer: (profile: Profile) => Partial<ProfileReport> | Promise<Partial<ProfileReport>>;
let reported: () => ProfileReport[] | undefined;

beforeEach(() => {
  [home, clock, reads, claims, turn, answer] = [scratchFolder(), new ManualClock(), [], [], null, () => ({})];
  signIn('work');
});
afterEach(() => app.close());

function signIn(label: string) {
  mkdirSync(join(home, `.claude-${label}`), { recursive: true });
  writeFileSync(join(home, `.claude-${label}/.claude.json`), '{}');
}

function readingNow(percents: Record<string, number>): Reading {
  const windows = Object.entries(percents).map(([id, usedPercent]) => ({
    id,
    usedPercent,
    windowMinutes: 10_080,
    resetsAt: null,
  }));
  return { observedAt: new Date(clock.now()).toISOString(), windows };
}

async function start() {
  const ask = async (_: string, claim: PollClaim) => {
    claims.push(claim);
    return turn ?? Promise.reject(new Error('offline'));
  };
  const contribute = (part: string, source: typeof reported) => part === 'accounts' && (reported = source);
  const platform = PlatformModule.with({ env: { HOME: home, PATH: home }, bundleFolder: home, clock });
  app = await Test.createTestingModule({ imports: [platform, UplinkModule, AccountsModule] })
    .overrideProvider(Uplink)
    .useValue({ ask })
    .overrideProvider(Reporter)
    .useValue({ contribute, changed: () => undefined })
    .compile();
  jest.spyOn(app.get(MachineHarnesses).all.claude, 'read').mockImplementation(async (profile) => {
    reads.push(profile.label);
    const who = { identity: 'org:user', email: 'dev@example.test', plan: 'pro' };
    return {
      ...profile,
      ...who,
      usable: true,
      usage: readingNow({ week: 10, 'week:opus': 70 }),
      ...(await answer(profile)),
    };
  });
  await app.init();
  accounts = app.get(AccountsService);
}

async function startAndRead() {
  await start();
  await accounts.firstRead;
  return accounts.find('claude', 'work')!;
}

/** Answers with the minutes, counted from now, in which a read was made. */
async function pass(minutes: number): Promise<number[]> {
  const readAt: number[] = [];
  for (let minute = 1; minute <= minutes; minute++) {
    const before = reads.length;
    clock.sleep(MINUTE_MS);
    await app.get(ProfileMonitor).poll();
    readAt.push(...reads.slice(before).map(() => minute));
  }
  return readAt;
}

it('reports a profile that is added, and forgets one that is removed, without a restart', async () => {
  await startAndRead();
  signIn('home');
  rmSync(join(home, '.claude-work'), { recursive: true });

  await clock.advance(10_000);

  await eventually(() => expect(reported()).toMatchObject([{ label: 'home', usable: true }]));
});

it('holds the first report for a slow profile, but not for long', async () => {
  signIn('slow');
  answer = ({ label }) => (label === 'slow' ? new Promise(() => undefined) : {});
  await start();
  await eventually(() => expect(accounts.list()).toHaveLength(1));
  expect(reported()).toBeUndefined();

  await clock.advance(8000);

  expect(reported()).toMatchObject([{ label: 'work' }]);
});

describe('taking turns', () => {
  it('reads only when the hub says, and meanwhile uses its reading without reporting it', async () => {
    await startAndRead();
    clock.sleep(1);
    turn = { granted: false, askAgainInMs: 3 * MINUTE_MS, usage: readingNow({ week: 90 }) };

    expect(await pass(9)).toEqual([]);
    expect(claims).toEqual(Array(2).fill({ harness: 'claude', identity: 'org:user', failures: 0 }));
    expect(accounts.find('claude', 'work')?.report.usage).toEqual(turn.usage);
    expect(reported()?.[0]?.usage?.windows[0]?.usedPercent).toBe(10);

    turn = { granted: true, askAgainInMs: 5 * MINUTE_MS };
    expect(await pass(7)).toEqual([2, 7]);
  });

  it('polls an account once every five minutes when cut off, however many profiles it has', async () => {
    signIn('copy');
    await startAndRead();

    expect(await pass(15)).toEqual([5, 10, 15]);
  });

  it('backs off while reads fail, up to an hour, and no longer once one succeeds', async () => {
    await startAndRead();
    turn = { granted: true, askAgainInMs: 5 * MINUTE_MS };
    answer = () => REFUSED;

    expect(await pass(135)).toEqual([5, 15, 35, 75, 135]);
    expect(claims.map(({ failures }) => failures)).toEqual([0, 1, 2, 3, 4]);
    answer = () => ({});
    expect(await pass(65)).toEqual([60, 65]);
  });

  it('tries an unusable profile again without a turn, and at once when its sign-in changes', async () => {
    answer = () => SIGNED_OUT;
    await startAndRead();
    expect(await pass(7)).toEqual([1, 3, 7]);

    answer = () => ({});
    writeFileSync(join(home, '.claude-work/.credentials.json'), '{}');

    expect(await pass(1)).toEqual([1]);
    expect([claims, reported()?.[0]?.usable]).toEqual([[], true]);
  });
});

describe('a failed read', () => {
  it.each([REFUSED, SIGNED_OUT])('keeps the account and its reading with its age: $reason', async (failure) => {
    const { report } = await startAndRead();
    answer = () => failure;

    await pass(5);

    expect(reported()).toMatchObject([
      { reason: failure.reason, identity: 'org:user', plan: 'pro', usage: report.usage },
    ]);
  });

  it('keeps them across a restart', async () => {
    const { report } = await startAndRead();
    await app.close();
    answer = () => SIGNED_OUT;

    expect((await startAndRead()).report).toMatchObject({ usable: false, identity: 'org:user', usage: report.usage });
  });

  it.each([{ identity: 'org:other' }, { identity: null, email: 'other@example.test' }])(
    'keeps nothing once someone else is signed in: %j',
    async (other) => {
      await startAndRead();
      answer = () => ({ ...REFUSED, ...other });

      await pass(5);

      expect(reported()).toMatchObject([{ ...other, usage: null }]);
    },
  );
});

describe('a running task', () => {
  it('updates the windows it sees and keeps the rest, unless it is behind or has nothing new', async () => {
    const { profile } = await startAndRead();
    const replayed = readingNow({ week: 1 });
    clock.sleep(1000);
    const expected = readingNow({ week: 12, 'week:opus': 70 });

    accounts.noteReading({ profile, model: null }, readingNow({ week: 12 }));
    clock.sleep(1000);
    accounts.noteReading({ profile, model: null }, readingNow({ week: 12 }));
    accounts.noteReading({ profile, model: null }, replayed);

    expect(reported()?.[0]?.usage).toEqual(expected);
  });

  it("is not undone by a read that was served from the CLI's cache", async () => {
    const { profile, report } = await startAndRead();
    clock.sleep(1000);
    accounts.noteReading({ profile, model: null }, readingNow({ week: 100 }));
    answer = () => ({ usage: report.usage });

    await app.get(ProfileMonitor).pollerOf(profile)!.readNow();

    expect(reported()?.[0]?.usage).toEqual(readingNow({ week: 100, 'week:opus': 70 }));
  });

  it.each(['limit', 'signed-out'] as const)('has the profile read at once when it ends with %s', async (kind) => {
    const { profile } = await startAndRead();
    answer = () => SIGNED_OUT;

    await accounts.settle({ profile, model: null }, { kind: 'done' });
    await pass(1);
    expect(reads).toHaveLength(1);
    await accounts.settle({ profile, model: null }, { kind });

    await eventually(() => expect(reported()).toMatchObject([{ signedOut: true }]));
  });
});

it('finds a profile by any spelling of its folder', async () => {
  const known = await startAndRead();

  expect(accounts.findByFolder('claude', `${home}/./.claude-work/`)).toEqual(known);
  expect(accounts.findByFolder('codex', known.profile.folder)).toBeUndefined();
});
