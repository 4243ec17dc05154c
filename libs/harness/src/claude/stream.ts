import type { TokenUse } from '@leeway/protocol';
import { z } from 'zod';
import { tokenCountSchema } from '../run-record.js';
import { epochSecondsSchema, isoTimeSchema } from '../windows.js';

/** A field that has changed shape is treated as absent, so that the rest of its line still counts. */
function lenient<Shape>(schema: z.ZodType<Shape>): z.ZodType<Shape | undefined> {
  return schema.optional().catch(undefined);
}
const word = lenient(z.string());

const textBlockSchema = z.object({ type: z.literal('text'), text: z.string() });
const blockSchema = z.discriminatedUnion('type', [
  textBlockSchema,
  z.object({ type: z.literal('tool_use'), name: z.string(), input: lenient(z.record(z.string(), z.unknown())) }),
  z.object({ type: z.literal('tool_result'), content: z.union([z.string(), z.array(lenient(textBlockSchema))]) }),
]);
export type Block = z.infer<typeof blockSchema>;

const usageSchema = z
  .object({
    input_tokens: tokenCountSchema,
    cache_creation_input_tokens: tokenCountSchema,
    cache_read_input_tokens: tokenCountSchema,
    output_tokens: tokenCountSchema,
  })
  .transform((usage): TokenUse => ({
    input: usage.input_tokens + usage.cache_creation_input_tokens,
    cachedInput: usage.cache_read_input_tokens,
    output: usage.output_tokens,
  }));

const modelUsageSchema = z
  .object({
    inputTokens: tokenCountSchema,
    cacheCreationInputTokens: tokenCountSchema,
    cacheReadInputTokens: tokenCountSchema,
    outputTokens: tokenCountSchema,
  })
  .transform((usage): TokenUse => ({
    input: usage.inputTokens + usage.cacheCreationInputTokens,
    cachedInput: usage.cacheReadInputTokens,
    output: usage.outputTokens,
  }));

const messageLineSchema = z.object({
  type: z.enum(['assistant', 'user']),
  message: z.object({ id: word, content: z.array(lenient(blockSchema)).catch([]), usage: lenient(usageSchema) }),
  /** Set inside a subagent. */
  parent_tool_use_id: word,
  /** Set when the CLI wrote the message itself, about a failure. */
  error: word,
  timestamp: lenient(isoTimeSchema),
});
export type MessageLine = z.infer<typeof messageLineSchema>;

/** Here utilisation runs from 0 to 1. */
const windowSchema = lenient(
  z.object({ utilization: z.number().min(0).max(100), resetsAt: lenient(epochSecondsSchema) }),
);

const rateLimitLineSchema = z.object({
  type: z.literal('rate_limit_event'),
  rate_limit_info: z.object({
    status: z.string(),
    resetsAt: lenient(epochSecondsSchema),
    rateLimitType: word,
    isUsingOverage: lenient(z.boolean()),
    unifiedWindows: lenient(z.object({ five_hour: windowSchema, seven_day: windowSchema })),
  }),
  written_at: lenient(isoTimeSchema),
});
export type RateLimitLine = z.infer<typeof rateLimitLineSchema>;

const systemLineSchema = z.discriminatedUnion('subtype', [
  z.object({
    type: z.literal('system'),
    subtype: z.literal('init'),
    session_id: z.string(),
    model: word,
    apiKeySource: word,
    served_by_anthropic: lenient(z.boolean()),
  }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('background_tasks_changed'),
    /** An ambient one, such as a watcher, is not work. */
    tasks: z.array(z.object({ description: z.string().catch('a background task'), ambient: lenient(z.boolean()) })),
  }),
  z.object({ type: z.literal('system'), subtype: z.literal('session_state_changed'), state: z.string() }),
  z.object({ type: z.literal('system'), subtype: z.literal('compact_boundary') }),
  z.object({ type: z.literal('system'), subtype: z.literal('notification'), key: z.literal('stop-hook-block-cap') }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    retry_delay_ms: lenient(z.number().min(0)),
    error_status: lenient(z.number()),
    error: word,
  }),
  z.object({ type: z.literal('system'), subtype: z.literal('permission_denied'), tool_name: z.string() }),
]);
export type SystemLine = z.infer<typeof systemLineSchema>;

const denialSchema = z.object({ tool_name: z.string(), tool_input: lenient(z.object({ command: word })) });
export type Denial = z.infer<typeof denialSchema>;

const resultLineSchema = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: word,
  errors: lenient(z.array(z.string())),
  api_error: word,
  api_error_status: lenient(z.number()),
  permission_denials: lenient(z.array(denialSchema)),
  terminal_reason: word,
  stop_reason: word,
  num_turns: lenient(z.number()),
  /** Set when something other than the prompt began the turn. */
  origin: lenient(z.object({ kind: z.string() })),
  /** Of this turn, without its subagents and compactions. */
  usage: lenient(usageSchema),
  /** With them. Older versions lack it. */
  model_usage_since_last_result: lenient(z.record(z.string(), modelUsageSchema)),
});
export type ResultLine = z.infer<typeof resultLineSchema>;

/** The lines of `--output-format stream-json` that matter here. */
export const streamLineSchema = z.discriminatedUnion('type', [
  systemLineSchema,
  messageLineSchema,
  rateLimitLineSchema,
  resultLineSchema,
]);
