import { CLAUDE, CODEX, minutes, OLLAMA, REMOTE, seconds } from '../scene.fixture.js';
import { ProviderPace } from './provider-pace.js';

let pace: ProviderPace;
beforeEach(() => void (pace = new ProviderPace()));

function strike(atMs: number, askedMs?: number, provider = CLAUDE) {
  pace.strike(provider, atMs, askedMs);
  const { atOnce, pausedUntilMs } = pace.standing(provider, atMs);
  return [atOnce, ((pausedUntilMs ?? atMs) - atMs) / 1000];
}

it('starts at 1, 6 or 8', () => {
  expect([OLLAMA, CLAUDE, REMOTE].map((provider) => pace.standing(provider, 0).atOnce)).toEqual([1, 6, 8]);
});

it('halves and pauses with each strike, then comes back one at a time', () => {
  expect([strike(0), strike(seconds(30)), strike(seconds(80), minutes(60))]).toEqual([
    [3, 20],
    [1, 40],
    [1, 120],
  ]);
  const atOnce = (calmSeconds: number) => pace.standing(CLAUDE, seconds(80 + calmSeconds)).atOnce;
  expect([119, 120, 179, 180, 360, 9999].map(atOnce)).toEqual([1, 2, 2, 3, 6, 6]);
  expect(pace.standing(CODEX, seconds(81))).toEqual({ atOnce: 6, pausedUntilMs: null });
});

it('counts several tasks’ reports of one episode as one strike', () => {
  expect([strike(0, 500), strike(seconds(2), seconds(5)), strike(seconds(3))]).toEqual([
    [3, 0.5],
    [3, 5],
    [3, 4],
  ]);
});

it('never lets further reports stretch a pause past two minutes', () => {
  strike(0, minutes(60));
  expect(strike(seconds(110), minutes(60))).toEqual([3, 10]);
});

it('forgets its strikes once it has recovered, and not before', () => {
  expect([0, 30, 600].map((at) => strike(seconds(at), undefined, OLLAMA))).toEqual([
    [1, 20],
    [1, 40],
    [1, 20],
  ]);
});
