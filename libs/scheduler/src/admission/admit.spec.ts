import { ProviderPace } from '../pace/provider-pace.js';
import {
  changing,
  CODEX,
  estimate,
  GIB,
  HEAVY,
  LOOKUP,
  minutes,
  NOW,
  queued,
  scene,
  seconds,
  several,
  working,
} from '../scene.fixture.js';
import { schedule } from '../schedule.js';

const pass = (given: Parameters<typeof scene>[0]) => schedule(scene(given));

describe('fairness', () => {
  const fromB = { ...LOOKUP, leadId: 'B' };

  it('starts one lead’s single task among another’s batch of six', () => {
    const line = [...several(6, 'a', queued, { ...LOOKUP, batchId: 'six' }), queued('b', fromB)];
    expect(pass({ processors: 2, queued: line }).start).toEqual(['a1', 'b', 'a2', 'a3']);
  });

  it('gives the next place to the lead with the fewest working', () => {
    const line = [...several(2, 'a', queued, LOOKUP), queued('b', fromB)];
    expect(pass({ processors: 2, working: several(3, 'w', working, LOOKUP), queued: line }).start).toEqual(['b']);
  });

  it('starts a batch together when all of it fits', () => {
    const line = [...several(4, 'a', queued, { ...LOOKUP, batchId: 'four' }), queued('b', fromB)];
    expect(pass({ processors: 2, queued: line }).start).toEqual(['a1', 'a2', 'a3', 'a4']);
  });

  it('lets a small task past a big one that does not fit', () => {
    const line = [queued('big', HEAVY), queued('small')];
    expect(pass({ processors: 3, working: [working('w')], queued: line }).start).toEqual(['small']);
  });
});

describe('the reservation', () => {
  const waited = (count: number, changes = {}) =>
    queued('big', { ...HEAVY, queuedAtMs: NOW - seconds(count), ...changes });
  const short = { availableMiB: 3 * GIB, working: [working('w', { ...HEAVY, startedAtMs: NOW - minutes(5) })] };

  it('keeps what a task needs once it has waited 90 seconds', () => {
    expect(pass({ ...short, queued: [waited(89), queued('small')] }).start).toEqual(['small']);
    const result = pass({ ...short, queued: [waited(91), queued('small')] });
    expect(result.start).toEqual([]);
    expect(result.waiting.get('small')).toMatchObject({
      reason: 'room',
      words: 'Keeping room for “big”, which goes first',
      on: ['big'],
      canStartNow: true,
    });
  });

  it('puts that task before a lead with fewer working', () => {
    expect(
      pass({ ceiling: 2, working: [working('w')], queued: [waited(91), queued('b', { leadId: 'B' })] }).start,
    ).toEqual(['big']);
  });

  it('lets a light task pass only if it will be gone in time', () => {
    const line = [waited(91), queued('light', LOOKUP)];
    expect(pass({ ...short, queued: line }).start).toEqual(['light']);
    const nearlyDone = working('w', { ...HEAVY, startedAtMs: NOW - minutes(9) });
    expect(pass({ ...short, working: [nearlyDone], queued: line }).start).toEqual([]);
  });

  it('keeps nothing for a task that waits for its provider', () => {
    const providers = new ProviderPace();
    providers.strike(CODEX, NOW);
    expect(pass({ ...short, providers, queued: [waited(91, { provider: CODEX }), queued('small')] }).start).toEqual([
      'small',
    ]);
  });
});

describe('a parent that waits for its children', () => {
  const parents = (count: number, changes = {}) =>
    several(count, 'parent', working, { waitsForChildren: true, ...changes });
  const child = (changes = {}) => queued('child', { parentTaskId: 'parent1', leadId: 'parent1', ...changes });

  it('gives up its place under the ceiling and its provider’s, but still holds memory', () => {
    const result = pass({
      ceiling: 6,
      working: parents(6),
      queued: several(6, 'child', queued, { parentTaskId: 'parent1' }),
    });
    expect(result.start).toHaveLength(6);
    expect(result.committed).toEqual({ processors: 3, memoryMiB: 12 * 448 });
  });

  it('does not count against the floor', () => {
    const huge = { estimate: estimate('heavy', ['cpu', 'memory']) };
    expect(pass({ processors: 1, availableMiB: 2 * GIB, working: parents(1), queued: [child(huge)] }).start).toEqual([
      'child',
    ]);
  });

  it('keeps its files from others, but not from a child, which goes first', () => {
    const line = [queued('other', { ...changing('a.ts'), queuedAtMs: NOW - minutes(9) }), child(changing('a.ts'))];
    const result = pass({ working: parents(1, changing('a.ts')), queued: line });
    expect(result.start).toEqual(['child']);
    expect(result.waiting.get('other')).toMatchObject({ reason: 'conflict', on: ['parent1'] });
  });
});
