import type { Outcome, Reading } from '@leeway/protocol';
import { z } from 'zod';
import { joined, loggedToolCall, loggedToolOutput, MAX_DENIED_TOOLS } from '../run-record.js';
import { inQuotes, listWords, oneLine } from '../text.js';
import { liftsAt } from '../windows.js';
import type { AppServer } from './app-server.js';
import { failureFromCode } from './failures.js';
import type { FailedCommand } from './rollout.js';
import { askRateLimits, readingOf } from './usage.js';

const turnsSchema = z.object({
  data: z.array(z.object({ error: z.object({ codexErrorInfo: z.unknown().optional() }).nullish() })),
});

export async function withErrorCode(server: AppServer, outcome: Outcome): Promise<Outcome> {
  const { data } = await server.ask('thread/turns/list', { threadId: outcome.sessionId, limit: 1 }, turnsSchema);
  return { ...outcome, ...failureFromCode(data[0]?.error?.codexErrorInfo) };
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

/** To Codex, a command that its sandbox stops is one more that failed. */
export function withDenials(outcome: Outcome, failed: FailedCommand[]): Outcome {
  const denied = failed.flatMap(({ command, denied }) => (denied ? inQuotes(command) : []));
  if (denied.length === 0) return outcome;
  const words = outcome.kind === 'done' ? `It was not allowed to run ${listWords(denied, 'or')}.` : undefined;
  const reason = joined(words, outcome.reason);
  const deniedTools = [...new Set(['shell', ...(outcome.deniedTools ?? [])])].slice(0, MAX_DENIED_TOOLS);
  return { ...outcome, deniedTools, reason: reason && oneLine(reason) };
}

export function logOfUnprinted(failed: FailedCommand[]): string {
  const events = failed.flatMap(({ command, output, printed }) =>
    printed ? [] : [...loggedToolCall('shell', command), ...loggedToolOutput(output)],
  );
  const text = events.map((event) => (event.type === 'log' ? event.text : '')).join('');
  return text && `[leeway] Codex did not print these commands, which failed along the way:\n${text}`;
}
