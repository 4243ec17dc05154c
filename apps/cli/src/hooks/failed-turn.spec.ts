import { couldSucceed } from './failed-turn.js';

const MINUTE_MS = 60_000;
const usage = (ageMinutes, usedPercent, model = null) => ({
  ageSeconds: ageMinutes * 60,
  windows: [{ usedPercent, model }],
});

it.each([
  ['a newer reading shows room', 1, 2, usage(1, 5), true],
  ['the only reading is from before the failure', 1, 2, usage(3, 5), false],
  ['a newer reading is full', 1, 600, usage(1, 100), false],
  ["another model's window is full", 1, 2, usage(1, 100, 'Fable'), true],
  ["the session's model's window is full", 1, 2, usage(1, 100, 'Opus'), false],
  ['turns keep failing although there is room', 4, 6, usage(1, 5), false],
  ['they have kept failing, and the pause is over', 4, 7, usage(1, 5), true],
  ['the account is unknown', 1, 19, null, false],
  ['the account has been unknown for long', 1, 20, null, true],
])('decides whether to wake a session whose turn failed, when %s', (_, inARow, minutesLater, usage, expected) => {
  expect(couldSucceed({ atMs: 0, inARow, model: 'claude-opus-5-6' }, usage, minutesLater * MINUTE_MS)).toBe(expected);
});
