import { LIMITS, type Outcome, storable, type TokenUse } from '@leeway/protocol';
import { z } from 'zod';
import type { Answer, RunEvent, RunExit, RunInterpreter } from './harness.js';
import { nameOf, oneLine } from './text.js';

const MAX_DENIED_TOOLS = 100;
const TOOL_CALL_CHARACTERS = 300;
const TOOL_OUTPUT_LINES = 8;
const TOOL_OUTPUT_CHARACTERS = 1000;

export type Verdict = Pick<Outcome, 'kind' | 'reason' | 'limit'>;

/** Rate-limited, or overloaded. */
export const SLOW_DOWN_STATUSES: ReadonlySet<number | undefined> = new Set([429, 503, 529]);

export const tokenCountSchema = z.number().min(0).max(1e15).catch(0);

/** What every harness's run has in common, gathered line by line. */
export class RunRecord {
  verdict?: Verdict;
  tokens?: TokenUse;
  lastSaid?: string;
  private sessionId?: string;
  private readonly deniedTools = new Set<string>();

  constructor(private readonly title: string) {}

  began(sessionId: string): void {
    this.sessionId = nameOf(sessionId);
  }

  denied(tool: string): void {
    if (this.deniedTools.size < MAX_DENIED_TOOLS) this.deniedTools.add(nameOf(tool));
  }

  outcome(exit: RunExit): Outcome {
    const { kind, reason, limit } = this.verdict ?? { kind: 'failed', reason: exitWords(this.title, exit) };
    return {
      kind,
      ...(reason !== undefined && { reason: oneLine(reason) }),
      ...(limit && { limit }),
      ...(exit.exitCode !== null && { exitCode: exit.exitCode }),
      ...(this.lastSaid && { result: storable(this.lastSaid, LIMITS.resultCharacters) }),
      ...(this.deniedTools.size > 0 && { deniedTools: [...this.deniedTools] }),
      ...(this.sessionId && { sessionId: this.sessionId }),
      ...(this.tokens && { tokens: this.tokens }),
    };
  }
}

export function exitWords(title: string, { exitCode, signal, stderr }: RunExit): string {
  const ended = signal ? `was ended by ${signal}` : `exited with code ${exitCode ?? 'unknown'}`;
  const complaints = stderr.split('\n').filter((line) => line.trim() && !line.startsWith('WARNING'));
  const complaint = complaints.findLast((line) => /^error/i.test(line)) ?? complaints.at(-1);
  return oneLine(`${title} ${ended} without an answer${complaint ? `: ${complaint}` : '.'}`);
}

/** A question is a run whose only product is its last words. */
export function answerFrom(interpreter: RunInterpreter, output: { lines: string[]; exit: RunExit }): Answer {
  for (const line of output.lines) interpreter.read(line);
  const { kind, reason, result, tokens } = interpreter.outcome(output.exit);
  if (kind === 'done' && result) return { ok: true, text: result, tokens };
  return { ok: false, reason: reason ?? 'The answer was empty.' };
}

export function logged(text: string): RunEvent[] {
  const trimmed = text.trimEnd();
  return trimmed ? [{ type: 'log', text: `${storable(trimmed, LIMITS.resultCharacters)}\n` }] : [];
}

export function loggedToolCall(tool: string, detail: string): RunEvent[] {
  return logged(`→ ${oneLine(`${tool} ${detail}`, TOOL_CALL_CHARACTERS)}`);
}

/** Only its start: the whole of it is in the harness's own transcript. */
export function loggedToolOutput(output: string): RunEvent[] {
  const lines = output.trimEnd().split('\n');
  const shown = storable(lines.slice(0, TOOL_OUTPUT_LINES).join('\n'), TOOL_OUTPUT_CHARACTERS);
  const rest = lines.length > TOOL_OUTPUT_LINES ? `\n… ${lines.length - TOOL_OUTPUT_LINES} more lines` : '';
  return logged(`${shown}${rest}`.replace(/^/gm, '  '));
}

/** A line that is not an event is shown as it is, since it is often the only clue. */
export function loggedUnlessJson(line: string): RunEvent[] {
  return line.startsWith('{') ? [] : logged(line);
}
