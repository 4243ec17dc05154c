import { type AttemptState, LIMITS } from '@leeway/protocol';
import { inPages, sendable } from './messages.js';

describe('pages', () => {
  it.each([
    ['many small states', Array.from({ length: 1201 }, (_, index) => String(index))],
    ['the longest results', Array.from({ length: 5 }, () => '\u0001'.repeat(LIMITS.resultCharacters))],
  ])('carry %s in order, each within what one message may hold', (_, items) => {
    const pages = inPages(items);
    expect(pages.flat()).toEqual(items);
    for (const page of pages) {
      expect(page.length).toBeLessThanOrEqual(LIMITS.pageSize);
      expect(JSON.stringify(page).length).toBeLessThan(1_000_000);
    }
  });
});

describe('a state', () => {
  const times = { startedAt: null, endedAt: '2027-01-04T09:00:00.000Z' };
  const end: AttemptState = { attemptId: 'a', state: 'ended', ...times, outcome: { kind: 'done', result: 'Fixed.' } };
  const touching = (path: string): AttemptState => ({
    ...end,
    estimate: { weight: 'light', uses: [], minutes: 1, by: 'rules', touches: Array(100).fill(path) },
  });

  it('goes whole if the hub can take it', () => {
    expect(sendable(touching('a.ts'))).toEqual(touching('a.ts'));
  });

  it.each([
    ['too large for a message', '東'.repeat(4000)],
    ['not valid', 'x'.repeat(5000)],
  ])('goes without an estimate that is %s', (_, path) => {
    expect(sendable(touching(path))).toEqual(end);
  });

  it('keeps how it ended, whatever else is wrong with it', () => {
    expect(sendable({ ...end, outcome: { kind: 'failed', result: '\0' } })).toEqual({
      ...end,
      outcome: { kind: 'failed', reason: expect.stringContaining('could not be sent') },
    });
  });
});
