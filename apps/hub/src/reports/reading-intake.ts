import { type AllocationSettings, benchesAfter, knownWeight, learnFromReading } from '@leeway/allocation';
import type { Reading } from '@leeway/protocol';
import { isDeepStrictEqual } from 'node:util';
import { READING_ACCEPTED } from '../accounts/account-signals.js';
import type { Draft } from '../accounts/draft.js';
import { workingSeats } from '../accounts/records.js';
import type { Arrival } from '../machines/machine-reports.js';
import { hubTime, SKEW_TOLERANCE_MS } from '../machines/clock-skew.js';

/** Reset times are the vendor's, so only the time of measuring is corrected. Nothing is measured in the future. */
function onHubClock(reading: Reading, { skewMs, receivedAtMs }: Arrival): Reading {
  return { ...reading, observedAt: hubTime(reading.observedAt, skewMs, receivedAtMs).toISOString() };
}

function supersedes(reading: Reading, previous: Reading, { skewMs, receivedAtMs }: Arrival): boolean {
  // It was taken while the hub's clock was fast, and would outlast every true one.
  if (Date.parse(previous.observedAt) > receivedAtMs + SKEW_TOLERANCE_MS) return true;
  const laterByMs = Date.parse(reading.observedAt) - Date.parse(previous.observedAt);
  if (!isDeepStrictEqual({ ...reading, observedAt: '' }, { ...previous, observedAt: '' })) return laterByMs >= 0;
  // A corrected time wobbles with each report's transit, so the same reading can seem a little later.
  return laterByMs > (Math.abs(skewMs) < SKEW_TOLERANCE_MS ? 0 : SKEW_TOLERANCE_MS);
}

/** Keeps the reading if it is the account's most recently measured, and learns from it. */
export function offerReading(
  draft: Draft,
  accountId: string,
  { usage, arrival, settings }: { usage: Reading; arrival: Arrival; settings: AllocationSettings },
): void {
  const account = draft.get(accountId);
  if (!account) return;
  const previous = account.reading;
  const reading = onHubClock(usage, arrival);
  if (previous && !supersedes(reading, previous, arrival)) return;

  const live = workingSeats(account, draft.nowMs).flatMap(({ choice: { model }, isSpare, startedAt }) =>
    startedAt ? { model, isSpare, fromMs: startedAt.getTime(), toMs: draft.nowMs } : [],
  );
  const planWeight = knownWeight(account, settings) ?? 1;
  draft.change(accountId, ({ cost, benches, poll }) => ({
    reading,
    poll: poll && { ...poll, unanswered: 0 },
    benches: benchesAfter(benches, previous, reading),
    cost: previous ? learnFromReading(cost, { previous, reading, live, harness: account.harness, planWeight }) : cost,
  }));
  draft.signal(READING_ACCEPTED, { accountId, reading });
}
