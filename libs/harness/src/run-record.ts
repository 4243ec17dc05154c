import { LIMITS, type Outcome, storable, type TokenUse } from '@leeway/protocol';
import { z } from 'zod';
import type { RunEvent, RunExit } from './harness.js';
import { listWords, nameOf, oneLine } from './text.js';

export const MAX_DENIED_TOOLS = 100;
const TOOL_CALL_CHARACTERS = 300;
const TOOL_OUTPUT_LINES = 8;
const TOOL_OUTPUT_CHARACTERS = 1000;

/** How one turn ended. Here `setAside` is only a suspicion, which `diagnose` confirms or drops. */
export type TurnEnd = Pick<Outcome, 'kind' | 'reason' | 'limit' | 'setAside'>;

/** Rate-limited, or overloaded. */
export const SLOW_DOWN_STATUSES: ReadonlySet<number | undefined> = new Set([429, 503, 529]);

export const tokenCountSchema = z.number().min(0).max(1e15).catch(0);

export function addTokens(one: TokenUse | undefined, other: TokenUse): TokenUse {
  const sum = (kind: keyof TokenUse): number => Math.min((one?.[kind] ?? 0) + other[kind], Number.MAX_SAFE_INTEGER);
  return { input: sum('input'), cachedInput: sum('cachedInput'), output: sum('output') };
}

/**
 * What every harness's run has in common, gathered line by line. It holds the one rule for `done`: the latest turn
 * ended well, and the harness then either said that nothing follows, or exited cleanly of its own accord.
 */
export class RunRecord {
  tokens?: TokenUse;
  lastSaid?: string;
  /** Unset while a turn is under way. */
  private turn?: { end: TurnEnd; isLast: boolean; unfinished: string[] };
  private sessionId?: string;
  private readonly deniedTools = new Set<string>();

  constructor(private readonly title: string) {}

  began(sessionId: string): void {
    this.sessionId = nameOf(sessionId);
  }

  denied(tool: string): void {
    if (this.deniedTools.size < MAX_DENIED_TOOLS) this.deniedTools.add(nameOf(tool));
  }

  /** Whatever an earlier turn said is no longer the last word. */
  turnBegan(): RunEvent[] {
    const isAnother = this.turn !== undefined;
    this.turn = undefined;
    return isAnother ? [{ type: 'working' }] : [];
  }

  /** `unfinished` names the work that it had started and not seen end. A turn that went wrong is always the last. */
  turnEnded(end: TurnEnd, { mayGoOn = false, unfinished = [] as string[] } = {}): RunEvent[] {
    const isLast = end.kind !== 'done' || !mayGoOn;
    this.turn = { end, isLast, unfinished };
    return [isLast ? { type: 'finished' } : { type: 'waiting', on: listWords(unfinished, 'and') || 'its next turn' }];
  }

  /** The harness says that it is at rest. */
  wentIdle(): RunEvent[] {
    const { turn } = this;
    return turn && !turn.isLast && turn.unfinished.length === 0 ? this.turnEnded(turn.end) : [];
  }

  outcome(exit: RunExit): Outcome {
    const { kind, reason, limit, setAside } = this.ending(exit);
    return {
      kind,
      ...(reason !== undefined && { reason: oneLine(reason) }),
      ...(limit && { limit }),
      ...(setAside && { setAside }),
      ...(exit.exitCode !== null && { exitCode: exit.exitCode }),
      ...(this.lastSaid && { result: storable(this.lastSaid, LIMITS.resultCharacters) }),
      ...(this.deniedTools.size > 0 && { deniedTools: [...this.deniedTools] }),
      ...(this.sessionId && { sessionId: this.sessionId }),
      ...(this.tokens && { tokens: this.tokens }),
    };
  }

  private ending(exit: RunExit): TurnEnd {
    if (!this.turn) return { kind: 'failed', reason: exitWords(this.title, exit) };
    const { end, isLast, unfinished } = this.turn;
    if (end.kind !== 'done') return end;
    const cut = unfinished.length > 0 ? `It ended without waiting for ${listWords(unfinished, 'and')}.` : undefined;
    if (!isLast && exit.exitCode !== 0) return { kind: 'failed', reason: joined(exitWords(this.title, exit), cut) };
    return { ...end, reason: joined(cut, end.reason, this.lastSaid ? undefined : 'Its answer was empty.') };
  }
}

export function neverAsked(why = 'A hook may have blocked it.'): TurnEnd {
  return { kind: 'failed', reason: `The prompt never reached the model. ${why}` };
}

export function joined(...sentences: (string | undefined)[]): string | undefined {
  return sentences.filter(Boolean).join(' ') || undefined;
}

export function exitWords(title: string, { exitCode, signal, stderr }: RunExit): string {
  const ended = signal ? `was ended by ${signal}` : `exited with code ${exitCode ?? 'unknown'}`;
  const complaints = stderr.split('\n').filter((line) => line.trim() && !line.startsWith('WARNING'));
  const complaint = complaints.findLast((line) => /^error/i.test(line)) ?? complaints.at(-1);
  return oneLine(`${title} ${ended} without an answer${complaint ? `: ${complaint}` : '.'}`);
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
