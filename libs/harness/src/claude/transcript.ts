import { z } from 'zod';
import type { Conversation, Remark, ConversationTurn } from '../conversations/conversations.js';
import { entriesIn, firstEntryIn, lastEntryIn } from '../conversations/files.js';
import { epochSecondsSchema, isoTimeSchema } from '../windows.js';
import { limitIn } from './failures.js';
import { readingOf } from './usage.js';

const BAD_REQUEST = 400;
const FORBIDDEN = 403;

const textSchema = z.union([
  z.string(),
  z
    .array(z.object({ text: z.string().optional() }))
    .transform((blocks) => blocks.flatMap(({ text }) => text ?? []).join('\n')),
]);

const quotaSchema = z.object({
  status: z.string(),
  resetsAt: epochSecondsSchema.optional(),
  rateLimitType: z.string().optional(),
  isUsingOverage: z.boolean().optional(),
});

/** A message of the conversation itself, and not of a subagent. */
const messageSchema = z.object({
  type: z.enum(['user', 'assistant']),
  isSidechain: z.literal(false),
  isMeta: z.boolean().optional(),
  timestamp: isoTimeSchema,
  cwd: z.string(),
  entrypoint: z.string().optional(),
  message: z.object({ content: textSchema, model: z.string().optional() }),
  isApiErrorMessage: z.boolean().optional(),
  apiError: z.string().optional().catch(undefined),
  apiErrorStatus: z.number().optional().catch(undefined),
  quotaLimits: quotaSchema.optional().catch(undefined),
});

const titleSchema = z.object({ type: z.literal('custom-title'), customTitle: z.string() });

export async function describe(file: string): Promise<Pick<Conversation, 'cwd' | 'title' | 'headless'> | undefined> {
  const first = await firstEntryIn(file, messageSchema);
  if (!first) return undefined;
  const title = (await lastEntryIn(file, titleSchema))?.customTitle ?? first.message.content;
  return { cwd: first.cwd, title, headless: first.entrypoint?.startsWith('sdk-') ?? false };
}

export async function lastTurn(file: string): Promise<ConversationTurn | null> {
  const last = await lastEntryIn(file, messageSchema);
  if (!last) return null;
  const { timestamp, quotaLimits: quota, apiErrorStatus: status, message } = last;
  const atMs = Date.parse(timestamp);
  if (!last.isApiErrorMessage) {
    // The CLI writes messages of its own under this model, which show nothing of the vendor.
    return { state: last.type === 'assistant' && message.model !== '<synthetic>' ? 'answered' : 'under-way', atMs };
  }
  const reason = message.content;
  const limit = quota && limitIn({ rate_limit_info: quota });
  if (limit ?? last.apiError === 'usage_limit_reached') {
    const full = { [quota?.rateLimitType ?? '']: { utilization: 100, resets_at: limit?.resetsAt } };
    return { state: 'limit', atMs, reason, limit: limit ?? {}, reading: readingOf(full, timestamp) };
  }
  return status === BAD_REQUEST || status === FORBIDDEN
    ? { state: 'refused', atMs, reason }
    : { state: 'failed', atMs };
}

export async function* remarks(file: string): AsyncGenerator<Remark> {
  for await (const { type, isMeta, isApiErrorMessage, message } of entriesIn(file, messageSchema)) {
    if (!isMeta && !isApiErrorMessage && message.content) yield { by: type, text: message.content };
  }
}
