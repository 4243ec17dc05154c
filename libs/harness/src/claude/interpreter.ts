import { durationWords, type Outcome, SESSION_MINUTES, WEEK_MINUTES } from '@leeway/protocol';
import type { RunEvent, RunExit, RunInterpreter } from '../harness.js';
import {
  logged,
  loggedToolCall,
  loggedToolOutput,
  loggedUnlessJson,
  RunRecord,
  SLOW_DOWN_STATUSES,
  type Verdict,
} from '../run-record.js';
import { oneLine, parseJson } from '../text.js';
import { usageWindow } from '../windows.js';
import { CLAUDE } from './claude-vendor.js';
import { howToAllow } from './denials.js';
import {
  type Block,
  type MessageLine,
  type RateLimitLine,
  type ResultLine,
  streamLineSchema,
  type SystemLine,
} from './stream.js';

/** The inputs that say most about a tool call, best first. */
const TELLING_INPUTS = ['command', 'file_path', 'pattern', 'url', 'query', 'description'];

export class ClaudeInterpreter implements RunInterpreter {
  private readonly record = new RunRecord(CLAUDE.title);
  private wrongPayer?: Verdict;
  private rejection?: NonNullable<Outcome['limit']>;
  private lastError?: string;
  private lastTimestamp?: string;

  read(text: string): RunEvent[] {
    const line = parseJson(text, streamLineSchema);
    if (!line) return loggedUnlessJson(text);
    if (line.type === 'system') return this.readSystem(line);
    if (line.type === 'rate_limit_event') return this.readRateLimit(line);
    if (line.type === 'result') return this.readResult(line);
    return this.readMessage(line);
  }

  outcome(exit: RunExit): Outcome {
    if (this.wrongPayer) this.record.verdict = this.wrongPayer;
    return this.record.outcome(exit);
  }

  private readSystem(line: SystemLine): RunEvent[] {
    if (line.subtype === 'permission_denied') {
      this.record.denied(line.tool_name);
      return logged(`Denied: ${line.tool_name}`);
    }
    if (line.subtype === 'api_retry') {
      const retryAfterMs = line.retry_delay_ms ?? null;
      const note = logged(`Retrying in ${durationWords(retryAfterMs ?? 0)}: ${line.error ?? 'the request failed'}`);
      return SLOW_DOWN_STATUSES.has(line.error_status) ? [...note, { type: 'slow-down', retryAfterMs }] : note;
    }
    this.record.began(line.session_id);
    if (!line.apiKeySource || line.apiKeySource === 'none') return [];
    const reason = oneLine(
      `Stopped, because it would bill an API key (${line.apiKeySource}) instead of the account. ` +
        `Remove the key from the folder's .claude settings or from the profile's.`,
    );
    this.wrongPayer = { kind: 'failed', reason };
    return [...logged(reason), { type: 'bills-api-key', reason }];
  }

  private readMessage({ type, message, parent_tool_use_id, error, timestamp }: MessageLine): RunEvent[] {
    this.lastTimestamp = timestamp ?? this.lastTimestamp;
    const blocks = message.content.filter((block) => block !== undefined);
    if (type === 'user') return blocks.filter((block) => block.type === 'tool_result').flatMap(loggedBlock);
    if (!parent_tool_use_id) {
      this.lastError = error;
      const said = blocks.findLast((block) => block.type === 'text');
      if (said && !error) this.record.lastSaid = said.text;
    }
    return blocks.flatMap(loggedBlock);
  }

  private readRateLimit({ rate_limit_info: info, written_at }: RateLimitLine): RunEvent[] {
    // Retries that ran out on a short 429 are also "rejected", but name no reset.
    const usedUp = info.status === 'rejected' && info.resetsAt !== undefined && !info.isUsingOverage;
    const model = /^seven_day_(?!overage|oauth)([a-z]{1,30})$/.exec(info.rateLimitType ?? '')?.[1];
    this.rejection = usedUp ? { resetsAt: info.resetsAt, ...(model && { model }) } : undefined;

    const observedAt = written_at ?? this.lastTimestamp;
    const measured = [
      { window: info.unifiedWindows?.five_hour, minutes: SESSION_MINUTES },
      { window: info.unifiedWindows?.seven_day, minutes: WEEK_MINUTES },
    ];
    const windows = measured.flatMap(({ window, minutes }) =>
      window ? [usageWindow({ minutes, usedPercent: percent(window.utilization), resetsAt: window.resetsAt })] : [],
    );
    if (!observedAt || windows.length === 0) return [];
    return [{ type: 'reading', reading: { observedAt, windows, ...(info.isUsingOverage && { paidOverage: true }) } }];
  }

  private readResult(line: ResultLine): RunEvent[] {
    const { record } = this;
    record.verdict = this.judge(line);
    if (record.verdict.kind === 'done' && line.result) record.lastSaid = line.result;
    for (const { tool_name } of line.permission_denials ?? []) record.denied(tool_name);
    if (line.usage) {
      const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens, output_tokens } = line.usage;
      const input = input_tokens + cache_creation_input_tokens;
      record.tokens = { input, cachedInput: cache_read_input_tokens, output: output_tokens };
    }
    return [...logged(line.errors?.join('\n') ?? ''), { type: 'finished' }];
  }

  /** An API failure arrives as `subtype: "success"` with `is_error`, and an interrupt exits with 0. */
  private judge(line: ResultLine): Verdict {
    const { subtype, is_error, result, errors, api_error, api_error_status } = line;
    const [denial] = line.permission_denials ?? [];
    if (subtype === 'success' && !is_error) return { kind: 'done', reason: denial && howToAllow(denial) };
    const reason = result || errors?.join(' ') || `Claude Code ended with ${subtype}.`;
    if (api_error === 'usage_limit_reached' || this.rejection) {
      return { kind: 'limit', reason, limit: this.rejection ?? {} };
    }
    if (this.lastError === 'authentication_failed' || api_error === 'no_credential') {
      return { kind: 'signed-out', reason };
    }
    return { kind: SLOW_DOWN_STATUSES.has(api_error_status) ? 'slowed' : 'failed', reason };
  }
}

function percent(fraction: number): number {
  return Math.round(fraction * 10_000) / 100;
}

function loggedBlock(block: Block): RunEvent[] {
  if (block.type === 'text') return logged(block.text);
  if (block.type === 'tool_result') {
    const { content } = block;
    return loggedToolOutput(typeof content === 'string' ? content : content.map((part) => part?.text).join('\n'));
  }
  const telling = TELLING_INPUTS.map((name) => block.input?.[name]).find((value) => typeof value === 'string');
  return loggedToolCall(block.name, telling ?? '');
}
