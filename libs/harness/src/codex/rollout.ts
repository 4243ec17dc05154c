import { open } from 'node:fs/promises';
import type { Reading } from '@leeway/protocol';
import { z } from 'zod';
import { parseJson } from '../text.js';
import { epochSecondsSchema, isoTimeSchema, percentSchema, windowMinutesSchema } from '../windows.js';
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
    z.object({ type: z.literal('token_count'), rate_limits: bucketSchema }),
  ]),
});

/** The windows of one bucket, as the latest turn last saw them. Earlier turns may have run on another account. */
export async function lastReadingIn(rolloutFile: string): Promise<Reading | null> {
  let reading: Reading | null = null;
  try {
    for await (const line of (await open(rolloutFile)).readLines()) {
      const event = /"(task_started|token_count)"/.test(line) ? parseJson(line, eventSchema) : null;
      if (event?.payload.type === 'task_started') reading = null;
      if (event?.payload.type !== 'token_count') continue;
      const windows = windowsOf(event.payload.rate_limits);
      if (windows.length > 0) reading = { observedAt: event.timestamp, windows };
    }
  } catch {
    return null;
  }
  return reading;
}
