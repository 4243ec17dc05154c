import { join } from 'node:path';
import { z } from 'zod';
import type { Conversation, Remark, ConversationTurn } from '../conversations/conversations.js';
import { type Copy, entriesIn, firstEntryIn, lastEntryIn } from '../conversations/files.js';
import { isoTimeSchema } from '../windows.js';
import { limitFromRefusal } from './follow-up.js';
import { latestTurnIn } from './rollout.js';

/** What Codex calls a request that was answered with a 400. */
const REFUSALS = new Set<unknown>(['other', 'bad_request']);
const ATTENDED_SOURCES = new Set<unknown>(['cli', 'vscode']);

const metaSchema = z.object({
  type: z.literal('session_meta'),
  payload: z.object({ cwd: z.string(), source: z.unknown() }),
});

const turnSchema = z.object({
  timestamp: isoTimeSchema,
  payload: z.object({
    type: z.enum(['task_started', 'task_complete', 'turn_aborted']),
    error: z.object({ message: z.string(), codex_error_info: z.unknown() }).nullish(),
  }),
});

const remarkSchema = z
  .object({
    payload: z.object({
      type: z.literal('item_completed'),
      item: z.object({
        type: z.enum(['UserMessage', 'AgentMessage']),
        content: z.array(z.object({ text: z.string().optional() })),
      }),
    }),
  })
  .transform(({ payload: { item } }): Remark => ({
    by: item.type === 'UserMessage' ? 'user' : 'assistant',
    text: item.content.flatMap(({ text }) => text ?? []).join('\n'),
  }));

export async function describe(
  { profile, file, id }: Copy & { id: string },
  cwd: string | undefined,
): Promise<Pick<Conversation, 'cwd' | 'title' | 'headless'> | undefined> {
  const meta = (await firstEntryIn(file, metaSchema))?.payload;
  if (!meta || meta.cwd !== (cwd ?? meta.cwd)) return undefined;
  const nameSchema = z.object({ id: z.literal(id), thread_name: z.string() });
  const name = (await lastEntryIn(join(profile.folder, 'session_index.jsonl'), nameSchema))?.thread_name;
  const title = name ?? (await firstEntryIn(file, remarkSchema))?.text ?? '';
  return { cwd: meta.cwd, title, headless: !ATTENDED_SOURCES.has(meta.source) };
}

export async function lastTurn(file: string): Promise<ConversationTurn | null> {
  const last = await lastEntryIn(file, turnSchema);
  if (!last) return null;
  const { type, error } = last.payload;
  const atMs = Date.parse(last.timestamp);
  if (type !== 'task_complete') return { state: type === 'task_started' ? 'under-way' : 'failed', atMs };
  if (!error) return { state: 'answered', atMs };
  const { message: reason, codex_error_info: code } = error;
  if (code !== 'usage_limit_exceeded')
    return REFUSALS.has(code) ? { state: 'refused', atMs, reason } : { state: 'failed', atMs };
  const { reading } = await latestTurnIn(file);
  return { state: 'limit', atMs, reason, limit: limitFromRefusal(reading) ?? {}, reading };
}

export function remarks(file: string): AsyncGenerator<Remark> {
  return entriesIn(file, remarkSchema);
}
