import { outboundFetch, type Response } from '@leeway/home/outbound-fetch';
import { durationWords, LIMITS, type Outcome, SECOND_MS, storable } from '@leeway/protocol';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import { z } from 'zod';
import type { Answer, Question } from '../harness.js';
import { RunRecord, SLOW_DOWN_STATUSES, tokenCountSchema, type TurnEnd } from '../run-record.js';
import { oneLine, parseJson } from '../text.js';

/** A server that speaks OpenAI's chat completions, such as Ollama. */
export interface ChatEndpoint {
  /** Up to and including `/v1`. */
  url: string;
  model: string;
  apiKey?: string;
}

export interface EndpointRequest {
  prompt: string;
  instructions?: string;
  model?: string | null;
  onText?(text: string): void;
  signal?: AbortSignal;
}

export interface EndpointRun {
  outcome: Outcome;
  /** With the outcome `slowed`, if the endpoint said. */
  retryAfterMs: number | null;
}

/** The values of `finish_reason` with which the text is not a whole answer. */
const CUT_SHORT = new Map([
  ['length', "The answer was cut off at the endpoint's length limit."],
  ['content_filter', "The answer was cut off by the endpoint's content filter."],
  ['tool_calls', 'The model stopped to call a tool, and an endpoint task has none.'],
  ['error', 'The endpoint failed part-way through its answer.'],
  ['abort', 'The endpoint gave up part-way through its answer.'],
]);

const errorSchema = z.union([
  z.string().transform((message) => ({ message, code: undefined })),
  z.object({ message: z.string(), code: z.unknown().optional() }),
]);

const chunkSchema = z.object({
  error: errorSchema.nullish(),
  choices: z
    .array(
      z.object({ delta: z.object({ content: z.string().nullish() }).nullish(), finish_reason: z.string().nullish() }),
    )
    .nullish(),
  usage: z
    .object({
      prompt_tokens: tokenCountSchema,
      completion_tokens: tokenCountSchema,
      prompt_tokens_details: z.object({ cached_tokens: tokenCountSchema }).catch({ cached_tokens: 0 }),
    })
    .nullish(),
});

export async function runEndpoint(endpoint: ChatEndpoint, request: EndpointRequest): Promise<EndpointRun> {
  const record = new RunRecord('The endpoint');
  let retryAfterMs: number | null = null;
  try {
    const response = await post(endpoint, request);
    retryAfterMs = retryAfterMsOf(response.headers.get('retry-after'));
    record.turnEnded(response.ok ? await readStream(response, request, record) : await readRefusal(response));
  } catch (error) {
    const { message } = ((error as Error).cause ?? error) as Error;
    record.turnEnded(
      request.signal?.aborted
        ? { kind: 'stopped', reason: 'It was stopped.' }
        : { kind: 'failed', reason: `The request to ${endpoint.url} failed: ${message}` },
    );
  }
  const outcome = record.outcome({ exitCode: null, signal: null, stderr: '' });
  // Some endpoints quote the key when they refuse it.
  if (outcome.reason && endpoint.apiKey) outcome.reason = oneLine(outcome.reason.replaceAll(endpoint.apiKey, '[key]'));
  return { outcome, retryAfterMs };
}

export async function askEndpoint(endpoint: ChatEndpoint, question: Question): Promise<Answer> {
  const { text: prompt, instructions, model, deadlineMs } = question;
  const { outcome } = await runEndpoint(endpoint, {
    prompt,
    instructions,
    model,
    signal: AbortSignal.timeout(deadlineMs),
  });
  if (outcome.kind === 'done' && outcome.result) return { ok: true, text: outcome.result, tokens: outcome.tokens };
  if (outcome.kind !== 'stopped') return { ok: false, reason: outcome.reason ?? 'The answer was empty.' };
  return { ok: false, reason: `The endpoint did not answer within ${durationWords(deadlineMs)}.` };
}

function post(endpoint: ChatEndpoint, { prompt, instructions, model, signal }: EndpointRequest): Promise<Response> {
  const system = instructions ? [{ role: 'system', content: instructions }] : [];
  return outboundFetch(`${endpoint.url.replace(/\/$/, '')}/chat/completions`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      ...(endpoint.apiKey && { authorization: `Bearer ${endpoint.apiKey}` }),
    },
    body: JSON.stringify({
      model: model ?? endpoint.model,
      messages: [...system, { role: 'user', content: prompt }],
      stream: true,
      stream_options: { include_usage: true },
    }),
    redirect: 'error',
    signal,
  });
}

async function readStream(response: Response, request: EndpointRequest, record: RunRecord): Promise<TurnEnd> {
  const events = response.body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  let end: TurnEnd | undefined;
  for await (const { data } of events ?? []) {
    if (data === '[DONE]') return end ?? { kind: 'done' };
    const { error, choices, usage } = parseJson(data, chunkSchema) ?? {};
    if (error) return failureOf(Number(error.code), error.message);
    const text = choices?.[0]?.delta?.content;
    if (text) {
      record.lastSaid = ((record.lastSaid ?? '') + text).slice(0, LIMITS.resultCharacters + 1);
      request.onText?.(storable(text));
    }
    const finish = choices?.[0]?.finish_reason;
    if (finish) end = CUT_SHORT.has(finish) ? { kind: 'failed', reason: CUT_SHORT.get(finish) } : { kind: 'done' };
    if (usage) {
      const cachedInput = usage.prompt_tokens_details.cached_tokens;
      const input = Math.max(0, usage.prompt_tokens - cachedInput);
      record.tokens = { input, cachedInput, output: usage.completion_tokens };
    }
  }
  return end ?? { kind: 'failed', reason: 'The endpoint did not stream a whole answer.' };
}

async function readRefusal(response: Response): Promise<TurnEnd> {
  const error = parseJson(await response.text(), chunkSchema)?.error;
  const reason = `${response.status} ${error?.message ?? response.statusText}`;
  // Also a 429, but waiting does not help.
  return failureOf(error?.code === 'insufficient_quota' ? undefined : response.status, reason);
}

function failureOf(status: number | undefined, words: string): TurnEnd {
  return { kind: SLOW_DOWN_STATUSES.has(status) ? 'slowed' : 'failed', reason: `The endpoint answered: ${words}` };
}

/** The header holds either seconds or a date. */
function retryAfterMsOf(header: string | null): number | null {
  if (!header) return null;
  const ms = Number.isNaN(Number(header)) ? Date.parse(header) - Date.now() : Number(header) * SECOND_MS;
  return Number.isFinite(ms) ? Math.max(0, ms) : null;
}
