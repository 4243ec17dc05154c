import { ProviderPace } from '../pace/provider-pace.js';
import {
  after,
  changing,
  CLAUDE,
  GIB,
  HEAVY,
  LOOKUP,
  NOW,
  OLLAMA,
  queued,
  scene,
  several,
  working,
} from '../scene.fixture.js';
import { schedule } from '../schedule.js';
import { startNowRefusal } from './start-now.js';

function refusal(given: Parameters<typeof scene>[0], task = {}) {
  const input = scene({ ...given, queued: [queued('t', task)] });
  const sentence = startNowRefusal(input, 't');
  expect(schedule(input).waiting.get('t')?.canStartNow).toBe(sentence === null);
  return sentence;
}

it('goes two past the ceiling, and never three', () => {
  const withWorking = (count: number) =>
    refusal({ processors: 2, working: several(count, 'w', working, LOOKUP) }, LOOKUP);
  expect([4, 5, 6].map(withWorking)).toEqual([
    null,
    null,
    '6 tasks are already working, and this computer never runs more than 6.',
  ]);
});

it('says why not, where the reason shown is one that it would go past', () => {
  const wordsWith = (count: number) =>
    schedule(
      scene({ processors: 2, working: several(count, 'w', working, LOOKUP), queued: [queued('t', LOOKUP)] }),
    ).waiting.get('t').words;
  expect(wordsWith(5)).toBe('Starts when 2 of the 5 working finish');
  expect(wordsWith(6)).toBe(
    'Starts when 3 of the 6 working finish. Start now cannot help. This computer never runs more than 6',
  );
});

it('goes past the processor budget, a busy processor, and easing off one', () => {
  expect(refusal({ processors: 2, working: [working('w', HEAVY)] }, HEAVY)).toBeNull();
  expect(refusal({ heldBy: 'cpu', load: 2 })).toBeNull();
  expect(refusal({ heldBy: 'easing' })).toBeNull();
});

const paused = new ProviderPace();
paused.strike(CLAUDE, NOW);

it.each([
  ['an order', {}, after('w'), 'Starts after “w”.'],
  ['a conflict', { working: [working('w', changing('a.ts'))] }, changing('a.ts'), 'both change a.ts.'],
  ['short memory', { heldBy: 'memory' }, {}, 'Waiting for memory'],
  ['recovery', { heldBy: 'recovering' }, {}, 'Waiting while Leeway recovers.'],
  [
    'a paused provider behind a busy processor',
    { heldBy: 'cpu', providers: paused },
    {},
    'Claude asked Leeway to slow down.',
  ],
  ['a full provider', { working: [working('w', { provider: OLLAMA })] }, { provider: OLLAMA }, 'it takes 1 at a time.'],
  [
    'memory behind the ceiling',
    { ceiling: 1, availableMiB: 2.1 * GIB, working: [working('w')] },
    {},
    'Waiting for memory',
  ],
] as const)('never goes past %s', (_, given, task, words) => {
  expect(refusal(given, task)).toContain(words);
});

it('refuses a task that is not waiting', () => {
  expect(startNowRefusal(scene({ working: [working('w')] }), 'w')).toBe('This task is not waiting.');
});
