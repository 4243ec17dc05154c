import { jest } from '@jest/globals';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { SessionFolder } from './session-folder.js';

let folder: SessionFolder;
beforeEach(() => {
  jest.useFakeTimers({ now: 10_000 });
  folder = new SessionFolder({ HOME: scratchFolder() }, process.pid);
});
afterEach(() => jest.useRealTimers());

const turn = (turnFailed: boolean) => ({ sessionId: 's', model: null, turnFailed });
const fails = () => folder.noteTurn(turn(true), Date.now());
const succeeded = (msAgo: number) => folder.noteTurn(turn(false), Date.now() - msAgo);

it('keeps each wake once until a turn succeeds', () => {
  folder.noteHandedOver(['early']);
  expect(folder.unanswered).toEqual([]);
  fails();
  folder.noteHandedOver(['late']);
  fails();
  expect(folder).toMatchObject({ unanswered: ['early', 'late'], failure: { inARow: 2 } });

  jest.advanceTimersByTime(1000);
  succeeded(100);
  expect(folder.failure).toBeUndefined();
  fails();
  expect(folder).toMatchObject({ unanswered: [], failure: { inARow: 1 } });
});

it.each([
  ['before', [() => succeeded(500), fails]],
  ['after', [fails, () => succeeded(500)]],
])("keeps a wake whose turn failed, when the turn before it is noted late, %s the failure's note", (_, notes) => {
  folder.noteHandedOver(['early']);
  for (const note of notes) note();
  expect(folder.unanswered).toEqual(['early']);
});

it('forgets a failure at the next success, though the clock has been set back', () => {
  fails();
  jest.setSystemTime(5000);
  succeeded(100);
  expect(folder.failure).toBeUndefined();
});
