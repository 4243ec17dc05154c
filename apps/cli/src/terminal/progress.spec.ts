import { jest } from '@jest/globals';
import { withProgress } from './progress.js';

const { isTTY } = process.stderr;
beforeEach(() => jest.useFakeTimers());
afterEach(() => {
  jest.useRealTimers();
  jest.restoreAllMocks();
  process.stderr.isTTY = isTTY;
});

async function writtenDuring(workMs: number, onTerminal: boolean) {
  process.stderr.isTTY = onTerminal;
  const write = jest.spyOn(process.stderr, 'write').mockReturnValue(true);
  const working = withProgress('Saving', () => new Promise((done) => setTimeout(done, workMs)));
  await jest.advanceTimersByTimeAsync(workMs + 1000);
  await working;
  return write.mock.calls.map(([text]) => text);
}

it('shows progress within a second on a terminal, and wipes it afterwards', async () => {
  const written = await writtenDuring(1000, true);
  expect(written[0]).toContain('Saving');
  expect(written.at(-1)).toBe('\r\x1b[2K');
});

it('shows none for quick work', async () => {
  expect(await writtenDuring(100, true)).toEqual([]);
});

it('shows none in a pipe', async () => {
  expect(await writtenDuring(5000, false)).toEqual([]);
});
