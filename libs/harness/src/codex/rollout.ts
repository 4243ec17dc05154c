import { open } from 'node:fs/promises';
import type { Reading, TokenUse } from '@leeway/protocol';
import { z } from 'zod';
import { parseJson } from '../text.js';
import { epochSecondsSchema, isoTimeSchema, percentSchema, windowMinutesSchema } from '../windows.js';
import { tokensSchema } from './tokens.js';
import { windowsOf } from './usage.js';

const windowSchema = z
  .object({ used_percent: percentSchema, window_minutes: windowMinutesSchema, resets_at: epochSecondsSchema.nullish() })
  .transform((window) => ({
    usedPercent: window.used_percent,
    windowDurationMins: window.window_minutes,
    resetsAt: window.resets_at,
  }))
  .nullish();

const bucketSchema = z
  .object({ limit_id: z.string(), limit_name: z.string().nullish(), primary: windowSchema, secondary: windowSchema })
  .transform(({ limit_id, limit_name, ...windows }) => ({ limitId: limit_id, limitName: limit_name, ...windows }));

const eventSchema = z.object({
  timestamp: isoTimeSchema,
  type: z.literal('event_msg'),
  payload: z.discriminatedUnion('type', [
    z.object({ type: z.literal('task_started') }),
    z.object({
      type: z.literal('token_count'),
      rate_limits: bucketSchema.nullish().catch(null),
      info: z.object({ total_token_usage: tokensSchema }).nullish().catch(null),
    }),
  ]),
});

/** The windows of one bucket, as the latest turn last saw them. Earlier turns may have run on another account. */
export async function lastReadingIn(rolloutFile: string): Promise<Reading | null> {
  let reading: Reading | null = null;
  for await (const { timestamp, payload } of eventsIn(rolloutFile)) {
    if (payload.type === 'task_started') reading = null;
    const windows = payload.type === 'token_count' && payload.rate_limits ? windowsOf(payload.rate_limits) : [];
    if (windows.length > 0) reading = { observedAt: timestamp, windows };
  }
  return reading;
}

/** A resumed thread's count includes its earlier turns, which other attempts have already paid for. */
export async function tokensOfLatestTurn(rolloutFile: string, ofThread: TokenUse): Promise<TokenUse> {
  let soFar: TokenUse = { input: 0, cachedInput: 0, output: 0 };
  let earlier = soFar;
  for await (const { payload } of eventsIn(rolloutFile)) {
    if (payload.type === 'task_started') earlier = soFar;
    else soFar = payload.info?.total_token_usage ?? soFar;
  }
  const own = (kind: keyof TokenUse): number => Math.max(0, ofThread[kind] - earlier[kind]);
  return { input: own('input'), cachedInput: own('cachedInput'), output: own('output') };
}

async function* eventsIn(rolloutFile: string): AsyncGenerator<z.infer<typeof eventSchema>> {
  try {
    for await (const line of (await open(rolloutFile)).readLines()) {
      const event = /"(task_started|token_count)"/.test(line) ? parseJson(line, eventSchema) : null;
      if (event) yield event;
    }
  } catch {
    // A transcript that has gone, or cannot be read, has no more to tell.
  }
}
