import { waitingSchema } from '@leeway/protocol';
import { ProviderPace } from './pace/provider-pace.js';
import {
  after,
  changing,
  CLAUDE,
  CODEX,
  estimate,
  GIB,
  HEAVY,
  inMinutes,
  LOOKUP,
  minutes,
  NOW,
  OLLAMA,
  queued,
  scene,
  seconds,
  several,
  working,
} from './scene.fixture.js';
import { schedule } from './schedule.js';

const pass = (given: Parameters<typeof scene>[0]) => schedule(scene(given));
const reasons = ({ waiting }: ReturnType<typeof pass>) => [...waiting.values()].map(({ reason }) => reason);
const paused = () => {
  const providers = new ProviderPace();
  providers.strike(CODEX, NOW);
  return providers;
};

describe('room', () => {
  it('starts all of a batch of five on a roomy machine', () => {
    expect(pass({ queued: several(5, 'part', queued, { batchId: 'batch' }) }).start).toHaveLength(5);
  });

  it('starts four of eight lookups on two processors', () => {
    const result = pass({ processors: 2, queued: several(8, 'lookup', queued, LOOKUP) });
    expect(result.start).toEqual(['lookup1', 'lookup2', 'lookup3', 'lookup4']);
    expect(reasons(result)).toEqual(['room', 'room', 'room', 'room']);
    expect(result.waiting.get('lookup5')).toMatchObject({
      words: 'Starts when one of the 4 working finishes',
      canStartNow: true,
    });
  });

  it.each([
    [0.5, undefined, 2],
    [3, undefined, 6],
    [64, undefined, 12],
    [64, 20, 20],
  ])('with %s processors and an owner’s ceiling of %s, runs %s at once', (processors, ceiling, atOnce) => {
    const tiny = { estimate: estimate('light', ['network']), provider: null };
    expect(pass({ processors, ceiling, queued: several(30, 't', queued, tiny) }).start).toHaveLength(atOnce);
  });

  it('starts one task however big when nothing is working', () => {
    const result = pass({ processors: 2, queued: several(2, 'build', queued, HEAVY) });
    expect(result.start).toEqual(['build1']);
    expect(result.committed.processors).toBeGreaterThan(result.budget.processors);
    expect(result.waiting.get('build2')).toMatchObject({
      reason: 'cpu',
      words: 'Waiting for the processor: 1 heavy task working',
    });
  });

  it('keeps back one processor, half of one for each command, the reserve and half a gigabyte', () => {
    expect(pass({ commands: 2 }).budget).toEqual({ processors: 6, memoryMiB: 16 * GIB - 1024 - 512 });
    expect(pass({ processors: 2, commands: 1 }).budget.processors).toBe(1);
    const result = pass({ processors: 3, commands: 2, queued: several(3, 't', queued) });
    expect(result.waiting.get('t3')?.words).toBe('Waiting for the processor: 2 commands running');
  });

  it('holds to the memory budget even when the reading shows more', () => {
    const big = { estimate: estimate('heavy', ['memory']), provider: null };
    const result = pass({
      memoryMiB: 4 * GIB,
      availableMiB: 4 * GIB,
      working: [working('first', big)],
      queued: [queued('second', big)],
    });
    expect(reasons(result)).toEqual(['memory']);
  });

  it('adds little to a machine that is busy with something else', () => {
    expect(pass({ load: 0.89, working: [working('first')], queued: several(3, 't', queued) }).start).toEqual(['t1']);
  });

  it('waits for memory, with no Start now, until the heavy task is likely to end', () => {
    const first = working('first', { ...HEAVY, startedAtMs: NOW - minutes(5) });
    expect(pass({ availableMiB: 2.5 * GIB, working: [first], queued: [queued('next', HEAVY)] })).toMatchObject({
      tight: true,
      waiting: new Map([
        [
          'next',
          {
            reason: 'memory',
            words: 'Waiting for memory: 1 heavy task working',
            canStartNow: false,
            expectedAt: inMinutes(5),
          },
        ],
      ]),
    });
  });

  it('asks for a quarter more once a task has waited', () => {
    const starts = (share: number, tight: boolean) =>
      pass({
        tight,
        availableMiB: 2 * GIB + share * 1280,
        working: [working('first', HEAVY)],
        queued: [queued('next', HEAVY)],
      }).start;
    expect([starts(1.1, false), starts(1.1, true), starts(1.25, true)]).toEqual([['next'], [], ['next']]);
  });

  it('counts tasks that are not in the reading yet, for a minute', () => {
    const availableMiB = 2 * GIB + 2.5 * 448;
    expect(pass({ availableMiB, queued: several(9, 't', queued) }).start).toHaveLength(2);
    const later = (startedAtMs: number, measured?: object) =>
      pass({
        availableMiB,
        working: several(2, 'w', working, { startedAtMs, measured }),
        queued: several(7, 't', queued),
      }).start;
    expect(later(NOW - seconds(29))).toHaveLength(0);
    expect(later(NOW - seconds(60))).toHaveLength(2);
    expect(later(NOW - seconds(29), { processors: 0, memoryMiB: 448 })).toHaveLength(2);
  });

  it.each([
    ['stopping', 'recovering', 'Waiting while Leeway stops'],
    ['recovering', 'recovering', 'Waiting while Leeway recovers'],
    ['not-measured', 'recovering', 'Waiting for a fresh reading of this computer'],
    ['memory', 'memory', 'Waiting for memory: this computer is short of it'],
    ['cpu', 'cpu', 'Waiting for the processor: this computer is busy'],
    ['easing', 'room', 'Waiting a moment: this computer was just busy'],
  ] as const)('holds even the first task while room() says %s', (heldBy, reason, words) => {
    const waiting = pass({ heldBy, queued: [queued('t')] }).waiting.get('t');
    expect(waiting).toEqual({ reason, words, canStartNow: heldBy === 'cpu' || heldBy === 'easing' });
  });

  it('does not blame a small task for the memory that other programs hold', () => {
    const { waiting } = pass({ heldBy: 'memory', working: [working('sleep')], queued: [queued('t')] });
    expect(waiting.get('t').words).toBe('Waiting for memory: this computer is short of it');
  });

  it('shows the first objection, in the order of the checks', () => {
    const full = { processors: 1, availableMiB: 2 * GIB, working: [working('w1', changing('a.ts')), working('w2')] };
    const task = { ...changing('a.ts'), provider: CODEX };
    expect(
      [
        pass({ ...full, heldBy: 'cpu', providers: paused(), queued: [queued('t', { ...task, ...after('w2') })] }),
        pass({ ...full, heldBy: 'cpu', providers: paused(), queued: [queued('t', task)] }),
        pass({ ...full, heldBy: 'cpu', providers: paused(), queued: [queued('t', { provider: CODEX })] }),
        pass({ ...full, providers: paused(), queued: [queued('t', { provider: CODEX })] }),
        pass({ ...full, queued: [queued('t')] }),
        pass({ ...full, ceiling: 3, queued: [queued('t')] }),
        pass({ ...full, ceiling: 3, processors: 8, queued: [queued('t')] }),
      ].flatMap(reasons),
    ).toEqual(['after', 'conflict', 'cpu', 'provider', 'room', 'cpu', 'memory']);
  });
});

describe('order and conflicts', () => {
  it('starts a task after what it names', () => {
    const result = pass({ queued: [queued('Read the README'), queued('fix', after('Read the README'))] });
    expect(result.waiting.get('fix')).toEqual({
      reason: 'after',
      words: 'Starts after “Read the README”',
      on: ['Read the README'],
      expectedAt: inMinutes(4),
      canStartNow: false,
    });
  });

  it('keeps a task from the files of one that is working', () => {
    const result = pass({
      working: [working('Fix the login', changing('src/auth.ts'))],
      queued: [queued('t', changing('auth.ts'))],
    });
    expect(result.waiting.get('t')).toMatchObject({
      words: 'Starts when “Fix the login” finishes: both change auth.ts',
      on: ['Fix the login'],
    });
  });

  it.each([
    ['B', 'Starts when other work finishes: both change .', undefined],
    [null, 'Starts when “Fix the login” finishes: both change .', ['Fix the login']],
  ])("tells lead %s no more of lead A's task than it may see", (leadId, words, on) => {
    const { waiting } = pass({
      working: [working('Fix the login', changing('src/auth.ts'))],
      queued: [queued('t', { ...changing('.'), leadId })],
    });
    expect([waiting.get('t').words, waiting.get('t').on]).toEqual([words, on]);
  });

  it('keeps a task from the files of one ahead in line, even one that cannot start', () => {
    const line = [queued('ahead', { ...changing('a.ts'), provider: CODEX }), queued('behind', changing('a.ts'))];
    expect(reasons(pass({ providers: paused(), queued: line.toReversed() }))).toEqual(['provider', 'conflict']);
  });

  it('lets a prerequisite that was queued again pass the task that waits for it', () => {
    const line = [queued('second', { ...changing('a.ts'), ...after('first') }), queued('first', changing('a.ts'))];
    expect(pass({ queued: line }).start).toEqual(['first']);
  });

  it('keeps every reason within what the hub accepts', () => {
    const long = { ...changing('😀/'.repeat(1300)), title: '😀'.repeat(100) };
    const { waiting } = pass({ queued: [queued('one', long), queued('other', long)] });
    expect(waitingSchema.parse(waiting.get('other')).reason).toBe('conflict');
  });
});

describe('providers', () => {
  it('slows only the provider that asked', () => {
    const result = pass({
      providers: paused(),
      queued: [queued('x', { provider: CODEX }), queued('y', { provider: CLAUDE })],
    });
    expect(result.start).toEqual(['y']);
    expect(result.waiting.get('x')).toEqual({
      reason: 'provider',
      words: 'Codex asked Leeway to slow down',
      retryAt: '2027-01-04T09:00:20.000Z',
      canStartNow: false,
    });
  });

  it('runs a model on this machine one at a time', () => {
    const { waiting } = pass({ queued: several(3, 't', queued, { provider: OLLAMA }) });
    const busy = { reason: 'provider-busy', words: 'Waiting for Ollama: it takes 1 at a time', canStartNow: false };
    expect([...waiting.values()]).toEqual([
      { ...busy, expectedAt: inMinutes(4) },
      { ...busy, expectedAt: inMinutes(8) },
    ]);
  });
});

describe('the likely start', () => {
  const guesses = ({ waiting }: ReturnType<typeof pass>) => [...waiting.values()].map(({ expectedAt }) => expectedAt);

  it('follows the place in line', () => {
    expect(guesses(pass({ ceiling: 2, queued: several(7, 't', queued) }))).toEqual([4, 4, 8, 8, 12].map(inMinutes));
  });

  it('counts the turn that another lead will get', () => {
    const line = [...several(2, 'a', queued), queued('b', { leadId: 'B' })];
    const result = pass({ ceiling: 1, working: [working('w')], queued: line });
    expect(guesses(result)).toEqual([7, 11, 3].map(inMinutes));
    expect(result.waiting.get('b')).toMatchObject({ words: 'Starts when “w” finishes', on: ['w'] });
  });

  it('adds up along a chain of conflicts', () => {
    expect(guesses(pass({ queued: several(3, 't', queued, changing('a.ts')) }))).toEqual([4, 8].map(inMinutes));
  });

  it('is never in the past, and is left out where nothing is known', () => {
    const late = working('late', { startedAtMs: NOW - minutes(60) });
    const result = pass({
      ceiling: 1,
      working: [late],
      queued: [queued('next'), queued('orphan', after('elsewhere'))],
    });
    expect(guesses(result)).toEqual([inMinutes(0.5), undefined]);
  });
});

describe('measured costs', () => {
  it('counts the larger of estimate and measurement', () => {
    const measured = { processors: 0.1, memoryMiB: 14 * GIB + 200 };
    const result = pass({ working: [working('big', { measured })], queued: [queued('t')] });
    expect(result.committed).toEqual({ processors: 0.5, memoryMiB: measured.memoryMiB });
    expect(reasons(result)).toEqual(['memory']);
  });

  it('admits by what similar work used', () => {
    const rememberedPeak = { processors: 0.1, memoryMiB: 4 * GIB };
    expect(pass({ queued: several(5, 't', queued, { rememberedPeak }) }).start).toHaveLength(2);
  });

  it('holds new work while a task swells, and lets it go once the task has settled', () => {
    const swelled = (swelledAtMs: number) =>
      pass({
        working: [working('leak', { measured: { processors: 0, memoryMiB: 2 * GIB }, swelledAtMs })],
        queued: [queued('t')],
      });
    expect(swelled(NOW - seconds(59)).waiting.get('t')).toEqual({
      reason: 'memory',
      words: 'Waiting for memory: “leak” is using far more than expected',
      on: ['leak'],
      canStartNow: false,
    });
    expect(swelled(NOW - seconds(60)).start).toEqual(['t']);
  });
});
