import type { Outcome } from '@leeway/protocol';
import { diagnose, stillRefused } from './diagnosis.js';

const profile = { harness: 'codex', label: 'work', folder: '/made-up' } as const;
const failed = (reason: string): Outcome => ({ kind: 'failed', exitCode: 1, reason });
const answering = (answer: Outcome | null) => ({ probe: async () => answer });
const use = { profile, model: null };

it('knows one error from the next, whatever its request id', async () => {
  const { refusal } = await diagnose(answering(failed('No: req_81f')), use, failed('No: req_2a7'));

  expect(refusal?.scope).toBe('profile');
});

it.each([
  ['gets through', { kind: 'done' } as const],
  ['meets another error', failed('There is no such small model.')],
  ['gets no answer', null],
])('leaves the failure with the task when the probe %s', async (_, probe) => {
  const outcome = failed('The prompt is bad.');

  expect(await diagnose(answering(probe), use, { ...outcome, setAside: 'account' })).toEqual({ outcome });
});

it.each<Outcome>([
  { kind: 'done' },
  { kind: 'slowed' },
  { kind: 'stopped' },
  { kind: 'failed', exitCode: 0 },
  { kind: 'limit', limit: { resetsAt: '2027-01-01T00:00:00Z' } },
])('spends no request on %j', async (outcome) => {
  const unasked = { probe: () => Promise.reject(new Error('It was probed.')) };

  expect(await diagnose(unasked, use, outcome)).toEqual({ outcome });
});

it('keeps an account aside while nothing can be learnt of it', async () => {
  const refusal = { scope: 'account', reason: 'The plan has ended.' } as const;

  expect(await stillRefused(answering(null), profile, refusal)).toBe(true);
  expect(await stillRefused(answering({ kind: 'slowed' }), profile, refusal)).toBe(true);
});

it('sets aside a profile that slows every run, and then asks for the same model', async () => {
  const slowed = { kind: 'slowed', reason: '429' } as const;
  const third = { profile, model: 'opus', slowedInARow: 3 };

  expect(await diagnose(answering(slowed), { ...third, slowedInARow: 2 }, slowed)).toEqual({ outcome: slowed });
  expect(await diagnose(answering({ kind: 'done' }), third, slowed)).toEqual({ outcome: slowed });
  expect(await diagnose(answering(slowed), third, slowed)).toEqual({
    outcome: { ...slowed, setAside: 'profile' },
    refusal: { scope: 'profile', reason: '429', model: 'opus' },
  });
});
