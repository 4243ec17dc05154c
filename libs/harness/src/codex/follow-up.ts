import type { Outcome, Reading } from '@leeway/protocol';
import { z } from 'zod';
import { liftsAt } from '../windows.js';
import type { AppServer } from './app-server.js';
import { kindFromCode } from './failures.js';
import { askRateLimits, readingOf } from './usage.js';

const turnsSchema = z.object({
  data: z.array(z.object({ error: z.object({ codexErrorInfo: z.unknown().optional() }).nullish() })),
});

export async function withErrorCode(server: AppServer, outcome: Outcome): Promise<Outcome> {
  const { data } = await server.ask('thread/turns/list', { threadId: outcome.sessionId, limit: 1 }, turnsSchema);
  return { ...outcome, kind: kindFromCode(data[0]?.error?.codexErrorInfo) ?? outcome.kind };
}

/** The refusal itself names the bucket that ran out, and the transcript keeps it. */
export function limitFromRefusal(refusal: Reading | null): Outcome['limit'] {
  const resetsAt = refusal && liftsAt(refusal.windows);
  const model = refusal?.windows[0]?.model;
  return resetsAt ? { resetsAt, ...(model && { model }) } : undefined;
}

/** A limit on credits or on the plan itself fills no window, and then has no reset. */
export async function limitFromUsage(server: AppServer, model: string | undefined): Promise<Outcome['limit']> {
  const { windows } = readingOf(await askRateLimits(server), new Date().toISOString());
  const resetsAt = liftsAt(windows.filter((window) => (window.model ?? undefined) === model));
  return { ...(resetsAt && { resetsAt }), ...(model && { model }) };
}
