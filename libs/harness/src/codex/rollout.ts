import { open } from 'node:fs/promises';
import type { Reading, TokenUse } from '@leeway/protocol';
import { z } from 'zod';
import { tokenCountSchema } from '../run-record.js';
import { parseJson } from '../text.js';
import { epochSecondsSchema, isoTimeSchema, percentSchema, windowMinutesSchema } from '../windows.js';
import { windowsOf } from './usage.js';

/** A whole thread's, over all its turns. Codex counts cached input as input too. */
export const tokensSchema = z
  .object({ input_tokens: tokenCountSchema, cached_input_tokens: tokenCountSchema, output_tokens: tokenCountSchema })
  .transform(({ input_tokens, cached_input_tokens: cachedInput, output_tokens: output }): TokenUse => ({
    input: Math.max(0, input_tokens - cachedInput),
    cachedInput,
    output,
  }));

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

const lineSchema = z.object({
  timestamp: isoTimeSchema,
  payload: z.discriminatedUnion('type', [
    z.object({ type: z.literal('task_started') }),
    z.object({
      type: z.literal('token_count'),
      rate_limits: bucketSchema.nullish().catch(null),
      info: z.object({ total_token_usage: tokensSchema }).nullish().catch(null),
    }),
    z.object({ type: z.literal('function_call'), call_id: z.string(), arguments: z.string() }),
    z.object({ type: z.literal('function_call_output'), call_id: z.string(), output: z.string() }),
    z.object({ type: z.literal('item_completed'), item: z.object({ id: z.string() }) }),
  ]),
});
const commandSchema = z.object({ cmd: z.string() });

const RAN = /^Process exited with code (-?\d+)$/m;
const STILL_RUNNING = /^Process running with session/m;
const STOPPED_BY_SANDBOX = /Read-only file system|Operation not permitted/;
const STOPPED_BY_RULE = /^(approval policy is|Command blocked by|exec_command failed: .* rejected: )/;

export interface FailedCommand {
  command: string;
  output: string;
  /** The sandbox, a rule or a hook stopped it. */
  denied: boolean;
  /** `codex exec` printed it, as it does not one that is stopped at once. */
  printed: boolean;
}

/** What a thread's transcript says of its latest turn. Earlier ones were other attempts', perhaps on another account. */
export interface LatestTurn {
  /** The windows of one bucket, as the turn last saw them. */
  reading: Reading | null;
  tokens?: TokenUse;
  failedCommands: FailedCommand[];
}

export async function latestTurnIn(rolloutFile: string | null): Promise<LatestTurn> {
  let turn: LatestTurn = { reading: null, failedCommands: [] };
  let before: TokenUse | undefined;
  let total: TokenUse | undefined;
  const commands = new Map<string, string | undefined>();
  const printed = new Set<string>();
  const ends = new Map<string, string>();
  for await (const { timestamp, payload } of linesIn(rolloutFile)) {
    if (payload.type === 'task_started') {
      [turn, before] = [{ reading: null, failedCommands: [] }, total];
      ends.clear();
    } else if (payload.type === 'token_count') {
      const windows = payload.rate_limits ? windowsOf(payload.rate_limits) : [];
      if (windows.length > 0) turn.reading = { observedAt: timestamp, windows };
      total = payload.info?.total_token_usage ?? total;
      if (total) turn.tokens = since(before, total);
    } else if (payload.type === 'function_call') {
      commands.set(payload.call_id, parseJson(payload.arguments, commandSchema)?.cmd);
    } else if (payload.type === 'function_call_output') {
      if (hasFailed(payload.output)) ends.set(payload.call_id, payload.output);
    } else {
      printed.add(payload.item.id);
    }
  }
  for (const [id, end] of ends) {
    const command = commands.get(id);
    const denied = (RAN.test(end) ? STOPPED_BY_SANDBOX : STOPPED_BY_RULE).test(end);
    const output = end.replace(/^.*?^Output:\n/ms, '');
    if (command) turn.failedCommands.push({ command, output, denied, printed: printed.has(id) });
  }
  return turn;
}

function hasFailed(output: string): boolean {
  return RAN.exec(output)?.[1] !== '0' && !STILL_RUNNING.test(output);
}

function since(before: TokenUse | undefined, total: TokenUse): TokenUse {
  const own = (kind: keyof TokenUse): number => Math.max(0, total[kind] - (before?.[kind] ?? 0));
  return { input: own('input'), cachedInput: own('cachedInput'), output: own('output') };
}

async function* linesIn(rolloutFile: string | null): AsyncGenerator<z.infer<typeof lineSchema>> {
  if (!rolloutFile) return;
  try {
    for await (const text of (await open(rolloutFile)).readLines()) {
      const line = parseJson(text, lineSchema);
      if (line) yield line;
    }
  } catch {
    // A transcript that has gone, or cannot be read, has no more to tell.
  }
}
