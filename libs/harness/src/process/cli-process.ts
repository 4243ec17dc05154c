import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { addAbortListener } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { z } from 'zod';
import type { Launch, RunExit } from '../harness.js';
import { parseJson } from '../text.js';

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const KEPT_STDERR_CHARACTERS = 4000;

/** The CLI gave no answer. */
export class NoAnswer extends Error {
  constructor(
    readonly why: 'missing' | 'late' | 'exited' | 'flooded',
    readonly exit?: RunExit,
  ) {
    super(why);
  }
}

/** A short-lived CLI that speaks in lines. Every wait ends when the deadline passes. */
export class CliProcess {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: AsyncIterator<string>;
  private readonly exited: Promise<RunExit>;
  private readonly cutShort: Promise<never>;

  constructor(launch: Launch, cwd: string, deadline: AbortSignal) {
    // In its own group, Ctrl-C cannot reach it in the middle of a token refresh.
    const child = spawn(launch.program, launch.args, { cwd, env: launch.env, detached: true });
    this.child = child;
    this.lines = createInterface({ input: child.stdout, crlfDelay: Infinity })[Symbol.asyncIterator]();
    // A CLI may exit without reading its input. Its exit says why.
    child.stdin.on('error', () => undefined);

    let stderr = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      stderr = (stderr + text).slice(-KEPT_STDERR_CHARACTERS);
    });
    this.exited = new Promise((resolve) => {
      child.once('close', (exitCode, signal) => resolve({ exitCode, signal, stderr }));
    });

    this.cutShort = new Promise((_, reject) => {
      const listener = addAbortListener(deadline, () => reject(new NoAnswer('late')));
      void this.exited.then(() => listener[Symbol.dispose]());
      child.on('error', () => reject(new NoAnswer('missing')));
      let outputBytes = 0;
      child.stdout.on('data', (chunk: Buffer) => {
        outputBytes += chunk.length;
        if (outputBytes <= MAX_OUTPUT_BYTES) return;
        child.stdout.destroy();
        reject(new NoAnswer('flooded'));
      });
    });
    this.cutShort.catch(() => undefined);
  }

  send(message: object): void {
    this.child.stdin.write(`${JSON.stringify(message)}\n`);
  }

  /** The next line of this shape. Other lines are passed over. */
  async receive<Shape>(schema: z.ZodType<Shape>): Promise<Shape> {
    for (let line = await this.nextLine(); line !== null; line = await this.nextLine()) {
      const message = parseJson(line, schema);
      if (message !== null) return message;
    }
    throw new NoAnswer('exited', await this.inTime(this.exited));
  }

  /** Gives it all its input, and waits for all its output. */
  async finish(input = ''): Promise<{ lines: string[]; exit: RunExit }> {
    this.child.stdin.end(input);
    const lines: string[] = [];
    for (let line = await this.nextLine(); line !== null; line = await this.nextLine()) lines.push(line);
    return { lines, exit: await this.inTime(this.exited) };
  }

  /** Stdin is closed first, because a signal during a token refresh loses the new token. */
  async stop(graceMs: number): Promise<void> {
    this.child.stdin.end();
    await this.lines.return?.();
    this.child.stdout.resume();
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      if (await Promise.race([this.exited, sleep(graceMs, null, { ref: false })])) return;
      this.signalGroup(signal);
    }
    // Something outside its group may still hold these open.
    this.child.stdout.destroy();
    this.child.stderr.destroy();
  }

  private async nextLine(): Promise<string | null> {
    const next = await this.inTime(this.lines.next());
    return next.done ? null : next.value;
  }

  private inTime<Value>(wait: Promise<Value>): Promise<Value> {
    return Promise.race([this.cutShort, wait]);
  }

  private signalGroup(signal: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.child;
    if (pid === undefined) return;
    // Once the CLI itself has gone, a process with its id is a stranger, and so is that one's group.
    const hasExited = (exitCode ?? signalCode) !== null;
    if (!hasExited || !send(pid, 0)) send(-pid, signal);
  }
}

/** False if there is no such process or group. */
function send(target: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(target, signal);
  } catch {
    return false;
  }
}
