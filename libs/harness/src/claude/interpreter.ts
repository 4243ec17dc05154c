import { durationWords, type Outcome, SESSION_MINUTES, type TokenUse, WEEK_MINUTES } from '@leeway/protocol';
import type { RunEvent, RunExit, RunInterpreter } from '../harness.js';
import {
  addTokens,
  logged,
  loggedToolCall,
  loggedToolOutput,
  loggedUnlessJson,
  neverAsked,
  RunRecord,
  SLOW_DOWN_STATUSES,
  type TurnEnd,
} from '../run-record.js';
import { inQuotes, oneLine, parseJson } from '../text.js';
import { usageWindow } from '../windows.js';
import { CLAUDE } from './claude-vendor.js';
import { denialWords } from './denials.js';
import { failureIn, limitIn } from './failures.js';
import {
  type Block,
  type Denial,
  type MessageLine,
  type RateLimitLine,
  type ResultLine,
  streamLineSchema,
  type SystemLine,
} from './stream.js';

/** The inputs that say most about a tool call, best first. */
const TELLING_INPUTS = ['command', 'file_path', 'pattern', 'url', 'query', 'description'];

/** A run is one turn or several: the end of a background task starts another, and each has its own `result`. */
export class ClaudeInterpreter implements RunInterpreter {
  private readonly record = new RunRecord(CLAUDE.title);
  private readonly denials: Denial[] = [];
  /** By message, for a turn that is cut off before its `result` gives the whole count. */
  private readonly turnTokens = new Map<string, TokenUse>();
  private background: string[] = [];
  private isBusy = false;
  private overruledHook = false;
  private wrongPayer?: string;
  private limit?: Outcome['limit'];
  private lastError?: string;
  private lastTimestamp?: string;

  /** `ownGateway`: the owner has chosen to send requests somewhere other than Anthropic. */
  constructor(private readonly ownGateway = false) {}

  read(text: string): RunEvent[] {
    const line = parseJson(text, streamLineSchema);
    if (!line) return loggedUnlessJson(text);
    if (line.type === 'system') return this.readSystem(line);
    if (line.type === 'rate_limit_event') return this.readRateLimit(line);
    if (line.type === 'result') return this.readResult(line);
    return this.readMessage(line);
  }

  outcome(exit: RunExit): Outcome {
    this.countTurn([]);
    if (this.wrongPayer) this.record.turnEnded({ kind: 'failed', reason: this.wrongPayer });
    return this.record.outcome(exit);
  }

  private readSystem(line: SystemLine): RunEvent[] {
    switch (line.subtype) {
      case 'init':
        this.record.began(line.session_id);
        return [...this.record.turnBegan(), ...this.checkPayer(line)];
      case 'background_tasks_changed':
        this.background = line.tasks.flatMap(({ description, ambient }) => (ambient ? [] : inQuotes(description)));
        return [];
      case 'session_state_changed':
        this.isBusy = line.state !== 'idle';
        return this.isBusy ? [] : this.record.wentIdle();
      case 'notification':
        this.overruledHook = true;
        return [];
      case 'compact_boundary':
        return logged('The conversation was compacted.');
      case 'permission_denied':
        this.record.denied(line.tool_name);
        return logged(`Denied: ${line.tool_name}`);
      case 'api_retry': {
        const retryAfterMs = line.retry_delay_ms ?? null;
        const note = logged(`Retrying in ${durationWords(retryAfterMs ?? 0)}: ${line.error ?? 'the request failed'}`);
        return SLOW_DOWN_STATUSES.has(line.error_status) ? [...note, { type: 'slow-down', retryAfterMs }] : note;
      }
    }
  }

  /** The launch overrules a folder's and a profile's settings, but nothing overrules an administrator's. */
  private checkPayer({ apiKeySource, served_by_anthropic }: Extract<SystemLine, { subtype: 'init' }>): RunEvent[] {
    const key = apiKeySource && apiKeySource !== 'none' && `an API key (${apiKeySource})`;
    const payer = key || (served_by_anthropic === false && !this.ownGateway && 'a gateway or another provider');
    if (!payer) return [];
    const reason = oneLine(
      `Stopped, because it would bill ${payer} instead of the account. Remove that from Claude Code's settings.`,
    );
    this.wrongPayer = reason;
    return [...logged(reason), { type: 'wrong-payer', reason }];
  }

  private readMessage({ type, message, parent_tool_use_id, error, timestamp }: MessageLine): RunEvent[] {
    this.lastTimestamp = timestamp ?? this.lastTimestamp;
    const blocks = message.content.filter((block) => block !== undefined);
    if (type === 'user') return blocks.filter((block) => block.type === 'tool_result').flatMap(loggedBlock);
    if (message.id && message.usage) this.turnTokens.set(message.id, message.usage);
    if (parent_tool_use_id) return blocks.flatMap(loggedBlock);
    this.lastError = error;
    const said = blocks.findLast((block) => block.type === 'text');
    if (said && !error) this.record.lastSaid = said.text;
    return [...this.record.turnBegan(), ...blocks.flatMap(loggedBlock)];
  }

  private readRateLimit(line: RateLimitLine): RunEvent[] {
    const { rate_limit_info: info, written_at } = line;
    this.limit = limitIn(line);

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
    const { record, background } = this;
    // A resumed session first closes the background tasks that it had lost, with a result of their own.
    if (line.origin && line.num_turns === 0 && !line.is_error) return [];
    this.countTurn(Object.values(line.model_usage_since_last_result ?? (line.usage ? [line.usage] : [])));
    for (const denial of line.permission_denials ?? []) {
      record.denied(denial.tool_name);
      this.denials.push(denial);
    }
    const end = failureIn(line, { limit: this.limit, error: this.lastError }) ?? this.success(line);
    if (end.kind === 'done' && line.result) record.lastSaid = line.result;
    return [
      ...logged(line.errors?.join('\n') ?? ''),
      ...logged(end.kind === 'done' && background.length > 0 ? `Waiting for ${background.join(', ')}` : ''),
      ...record.turnEnded(end, { mayGoOn: this.isBusy || background.length > 0, unfinished: background }),
    ];
  }

  /** What else ends a turn without an error: a prompt that a hook blocks, or that is a command for the terminal. */
  private success({ num_turns, result }: ResultLine): TurnEnd {
    if (num_turns === 0 && !this.record.tokens?.output) return neverAsked(result);
    if (this.overruledHook) return { kind: 'failed', reason: 'A Stop hook kept saying that the work was unfinished.' };
    return { kind: 'done', reason: denialWords(this.denials) };
  }

  private countTurn(reported: TokenUse[]): void {
    const counts = reported.length > 0 ? reported : [...this.turnTokens.values()];
    for (const count of counts) this.record.tokens = addTokens(this.record.tokens, count);
    this.turnTokens.clear();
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
