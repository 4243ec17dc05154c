import type { RunEvent, RunExit, RunInterpreter } from '@leeway/harness';
import type { Outcome } from '@leeway/protocol';
import type { EndpointMessage } from './endpoint-task.js';

/** Makes sense of a process's output, in whatever pieces it comes. */
export interface OutputInterpreter {
  read(text: string): RunEvent[];
  outcome(exit: RunExit): Outcome;
}

/** What a shell's exit code means when it could not run the program at all. */
const LAUNCH_FAILURES: Record<number, string> = {
  126: 'could not be run',
  127: "was not found on the agent's PATH",
};

export function commandInterpreter(program: string): OutputInterpreter {
  return {
    read: (text) => [{ type: 'log', text }],
    outcome({ exitCode }) {
      if (exitCode === null) return { kind: 'failed', reason: 'It was killed.' };
      if (exitCode === 0) return { kind: 'done', exitCode };
      const failure = LAUNCH_FAILURES[exitCode];
      const reason = failure
        ? `${program}, or a program that it runs, ${failure} (exit code ${exitCode}).`
        : `It exited with code ${exitCode}.`;
      return { kind: 'failed', exitCode, reason };
    },
  };
}

export function byLine(interpreter: RunInterpreter): OutputInterpreter {
  let unfinished = '';
  return {
    read(text) {
      const [first, ...others] = text.split('\n');
      const lines = [unfinished + (first ?? ''), ...others];
      unfinished = lines.pop() ?? '';
      return lines.filter((line) => line !== '').flatMap((line) => interpreter.read(line));
    },
    outcome: (exit) => interpreter.outcome(exit),
  };
}

export function endpointInterpreter(): RunInterpreter {
  let told: Outcome | undefined;
  return {
    read(line) {
      const message = parseMessage(line);
      if (!message) return [];
      if ('text' in message) return [{ type: 'log', text: message.text }];
      told = message.outcome;
      const slowDown: RunEvent = { type: 'slow-down', retryAfterMs: message.retryAfterMs };
      return told.kind === 'slowed' ? [slowDown, { type: 'finished' }] : [{ type: 'finished' }];
    },
    outcome: ({ stderr }) =>
      told ?? { kind: 'failed', reason: `The request ended without an answer. ${stderr}`.trim() },
  };
}

function parseMessage(line: string): EndpointMessage | null {
  try {
    return JSON.parse(line) as EndpointMessage;
  } catch {
    return null; // The process was killed part-way through the line.
  }
}
