import {
  type Check,
  type Cost,
  durationWords,
  HOUR_MS,
  LIMITS,
  type Outcome,
  storable,
  type TokenUse,
} from '@leeway/protocol';
import type { ForcedEnd, Running } from '../journal/entry.js';
import type { Step } from '../journal/step.js';

/** A test runner that waits for a key must not keep a place all night. */
const SCRIPT_LIMIT_MS = HOUR_MS;

export type NextStep = Omit<Step, 'logOffset'>;
export type Sequel = { next: NextStep } | { outcome: Outcome; check: Check | null };

/** What a step's process left. */
export interface StepEnd {
  outcome: Outcome;
  /** The end of what a script printed. */
  output: string;
  /** The project's check, if this work is to have it. */
  checkCommand: string | undefined;
}

/** The attempt as its current process sees it: a set-up or a check is a plain command. */
export function asRun(entry: Running): Running {
  const script = entry.step?.script;
  if (script === undefined) return entry;
  return { ...entry, assignment: { ...entry.assignment, work: { kind: 'command', command: ['sh', '-c', script] } } };
}

export function overdueScript({ step }: Running, nowMs: number): ForcedEnd | undefined {
  if (!step?.slot || nowMs - step.slot.sinceMs < SCRIPT_LIMIT_MS) return undefined;
  return { kind: 'timed-out', reason: `${scriptWords(step)} ran past its limit of ${durationWords(SCRIPT_LIMIT_MS)}.` };
}

/** What follows a step. `ending` on the entry means that Leeway cut it short. */
export function sequelOf(entry: Running, { outcome, output, checkCommand }: StepEnd): Sequel {
  const step = entry.step ?? { name: 'run', logOffset: 0 };
  const { work, check = null } = step;
  const exitedBadly = outcome.kind === 'failed' && outcome.exitCode !== undefined && !entry.ending;
  const failure = `${scriptWords(step)} failed, with exit code ${outcome.exitCode ?? 0}.`;
  // The session is not at fault, so a fresh one is not to be tried.
  const endAs = (ending: ForcedEnd): Outcome => ({
    ...work,
    exitCode: outcome.exitCode,
    resumed: undefined,
    ...ending,
  });

  switch (step.name) {
    case 'setup':
      if (outcome.kind === 'done') return { next: { name: 'run' } };
      return { outcome: exitedBadly ? { ...outcome, reason: failure } : outcome, check };
    case 'run':
      if (outcome.kind !== 'done' || checkCommand === undefined) return { outcome, check };
      return { next: { name: 'check', script: checkCommand, work: outcome } };
    case 'fix': {
      const both = bothTurns(work, outcome);
      if (outcome.kind === 'done')
        return { next: { name: 'recheck', script: check?.command, work: both, check: step.check } };
      return { outcome: both, check };
    }
    case 'check':
    case 'recheck': {
      const passed = outcome.kind === 'done';
      if (!passed && !exitedBadly) return { outcome: endAs({ kind: outcome.kind, reason: outcome.reason }), check };
      const runs = step.name === 'check' ? 1 : 2;
      const result = { command: step.script ?? '', passed, runs, output: passed ? '' : output };
      if (passed) return { outcome: work ?? outcome, check: result };
      if (runs === 1 && entry.assignment.work.kind === 'harness') return { next: { name: 'fix', work, check: result } };
      return { outcome: endAs({ kind: 'failed', reason: failure }), check: result };
    }
  }
}

export function higherPeak(one: Cost | undefined, other: Cost | undefined): Cost | undefined {
  if (!one || !other) return one ?? other;
  return {
    processors: Math.max(one.processors, other.processors),
    memoryMiB: Math.max(one.memoryMiB, other.memoryMiB),
  };
}

function scriptWords({ name, script = '' }: Step): string {
  return `${name === 'setup' ? 'The set-up command' : 'The check'} \`${script}\``;
}

function bothTurns(first: Outcome | undefined, second: Outcome): Outcome {
  const results = [first?.result, second.result].filter(Boolean);
  const deniedTools = [...new Set([...(first?.deniedTools ?? []), ...(second.deniedTools ?? [])])].slice(0, 100);
  return {
    ...second,
    resumed: undefined,
    reason: second.reason ?? first?.reason,
    sessionId: second.sessionId ?? first?.sessionId,
    result: results.length > 0 ? storable(results.join('\n\n'), LIMITS.resultCharacters) : undefined,
    deniedTools: deniedTools.length > 0 ? deniedTools : undefined,
    tokens: sumOf(first?.tokens, second.tokens),
  };
}

function sumOf(one: TokenUse | undefined, other: TokenUse | undefined): TokenUse | undefined {
  if (!one || !other) return one ?? other;
  return {
    input: one.input + other.input,
    cachedInput: one.cachedInput + other.cachedInput,
    output: one.output + other.output,
  };
}
