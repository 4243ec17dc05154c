import { existsSync } from 'node:fs';
import { shellLine } from '@leeway/home/shell-line';
import { durationWords, SECOND_MS } from '@leeway/protocol';
import which from 'which';
import { allowedEnvironment, homeOf, terminalEnvironment } from '../environment.js';
import type { HarnessSetup, Launch, RunExit } from '../harness.js';
import { exitWords } from '../run-record.js';
import { oneLine } from '../text.js';
import type { CliFacts } from '../cli-facts.js';
import { CliProcess, NoAnswer } from './cli-process.js';

const DEFAULT_DEADLINE_MS = 20 * SECOND_MS;
const MAX_GRACE_MS = 5 * SECOND_MS;

/** A CLI gave no usable answer. The message is a sentence for the owner. */
export class CliFailure extends Error {
  constructor(
    message: string,
    readonly signedOut = false,
  ) {
    super(message);
  }
}

export interface Call {
  /** The profile. */
  folder: string;
  args: string[];
  env?: Record<string, string>;
  /** A caller with a deadline of its own is not kept waiting while the CLI winds down. */
  deadlineMs?: number;
}

/** Starts one vendor's program on a profile. */
export class VendorCli {
  readonly home: string;

  constructor(
    readonly vendor: CliFacts,
    readonly setup: HarnessSetup,
  ) {
    this.home = homeOf(setup.env);
  }

  private get program(): string {
    return this.setup.programs?.[this.vendor.name] ?? this.vendor.name;
  }

  launch({ folder, args, env }: Call): Launch {
    return { program: this.program, args, env: this.select(folder, { ...allowedEnvironment(this.setup), ...env }) };
  }

  interactive(folder: string, sessionId?: string): Launch {
    const args = sessionId === undefined ? [] : [this.vendor.resumeArgument, sessionId];
    return { program: this.program, args, env: this.select(folder, terminalEnvironment(this.vendor, this.setup)) };
  }

  /** What the owner would type to run the CLI on this profile. */
  commandLine(folder: string, args = ''): string {
    const { vendor } = this;
    const selection = vendor.usedWithoutVariable(folder, this.home)
      ? ''
      : `${vendor.folderVariable}=${shellLine([folder])}`;
    return `${selection} ${shellLine([this.program])} ${args}`.trim();
  }

  async installed(): Promise<boolean> {
    return (await which(this.program, { path: this.setup.env.PATH, nothrow: true })) !== null;
  }

  /** Rejects with `CliFailure` if the program is missing, hangs, or exits before a reply that is waited for. */
  async converse<Result>(call: Call, talk: (cli: CliProcess) => Promise<Result>): Promise<Result> {
    const patienceMs = this.setup.deadlineMs ?? DEFAULT_DEADLINE_MS;
    const deadlineMs = call.deadlineMs ?? patienceMs;
    const deadline = new AbortController();
    const giveUp = (): void => deadline.abort();
    if (this.setup.signal?.aborted) throw new CliFailure('Leeway is stopping.');
    const cli = this.start(call, deadline.signal);
    const timer = setTimeout(giveUp, deadlineMs);
    this.setup.signal?.addEventListener('abort', giveUp);
    try {
      return await talk(cli);
    } catch (error) {
      throw error instanceof NoAnswer ? new CliFailure(this.explain(error, deadlineMs)) : error;
    } finally {
      clearTimeout(timer);
      this.setup.signal?.removeEventListener('abort', giveUp);
      const stopped = cli.stop(Math.min(patienceMs, MAX_GRACE_MS));
      if (call.deadlineMs === undefined) await stopped;
    }
  }

  run(call: Call, input?: string): Promise<{ lines: string[]; exit: RunExit }> {
    return this.converse(call, (cli) => cli.finish(input));
  }

  /** Asked each time, because the CLI updates itself. */
  knowsOption(folder: string, option: string): Promise<boolean> {
    return this.run({ folder, args: ['--help'] }).then(
      ({ lines }) => lines.some((line) => line.includes(option)),
      onCliFailure(() => false),
    );
  }

  unknownReply(question: string): CliFailure {
    return new CliFailure(`${this.vendor.title} answered ${question} in a form Leeway does not know. Update both.`);
  }

  private start(call: Call, deadline: AbortSignal): CliProcess {
    try {
      // In any other folder, a project's own settings could change the answer.
      return new CliProcess(this.launch(call), existsSync(call.folder) ? call.folder : '/', deadline);
    } catch (error) {
      throw new CliFailure(`${this.program} could not be started: ${(error as Error).message}`);
    }
  }

  private select(folder: string, env: Record<string, string>): Record<string, string> {
    const { [this.vendor.folderVariable]: _inherited, ...rest } = env;
    if (this.vendor.usedWithoutVariable(folder, this.home)) return rest;
    return { ...rest, [this.vendor.folderVariable]: folder };
  }

  private explain({ why, exit }: NoAnswer, deadlineMs: number): string {
    const { title, npmPackage } = this.vendor;
    if (exit) return exitWords(title, exit);
    if (why === 'late') return `${title} did not answer within ${durationWords(deadlineMs)}.`;
    if (why === 'flooded') return `${title} printed too much to be an answer.`;
    return oneLine(`${this.program} was not found or cannot be run. Install it: npm install -g ${npmPackage}`);
  }
}

/** For any argument that a user wrote: a CLI would take one that starts with a dash for an option of its own. */
export function notAnOption(text: string): string {
  if (text.startsWith('-')) throw new CliFailure(oneLine(`“${text}” starts with a dash, and so cannot be passed on.`));
  return text;
}

/** For `.catch()`: what to answer when a CLI fails. Any other error is a bug, and goes on up. */
export function onCliFailure<Result>(
  answer: (reason: string, failure: CliFailure) => Result,
): (error: unknown) => Result {
  return (error) => {
    if (error instanceof CliFailure) return answer(error.message, error);
    throw error;
  };
}
