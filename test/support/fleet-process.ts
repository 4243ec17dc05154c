import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { eventually } from './eventually.js';

export const LEEWAY = resolve('dist/leeway.js');
export const SIMULATOR = resolve('dist/simulator.mjs');

/** Only a guard against a hang. */
const START_DEADLINE_MS = 300_000;

export type Env = Record<string, string | undefined>;

export interface Place {
  cwd: string;
  env: Env;
  stdin?: string;
  /** Another build of `leeway.js`. */
  bin?: string;
}

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** One run of the built `leeway`. */
export class LeewayProcess {
  stdout = '';
  stderr = '';
  readonly child: ChildProcess;
  readonly finished: Promise<Finished>;

  constructor(args: string[], { cwd, env, stdin, bin = LEEWAY }: Place) {
    const child = (this.child = spawn(process.execPath, [bin, ...args], { cwd, env }));
    child.stdout.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    child.stdin.on('error', () => undefined).end(stdin);
    this.finished = once(child, 'close').then(([code]) => ({ code, stdout: this.stdout, stderr: this.stderr }));
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Waits for this on stdout, and fails at once if the process ends without it. */
  async says(pattern: RegExp): Promise<RegExpExecArray> {
    await eventually(() => {
      if (this.running && !pattern.test(this.stdout))
        throw new Error(`No ${pattern} in:\n${this.stdout}${this.stderr}`);
    }, START_DEADLINE_MS);
    if (!this.running) await this.finished;
    const match = pattern.exec(this.stdout);
    if (!match) throw new Error(`It ended without ${pattern}:\n${this.stdout}${this.stderr}`);
    return match;
  }

  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    if (!this.running) return;
    const exited = once(this.child, 'exit');
    this.child.kill(signal);
    await exited;
  }
}

/** Tasks outlive their agent, so they are found by where they work. Linux only. */
export function processesWorkingIn(folder: string): number[] {
  const worksThere = (pid: string): boolean => {
    try {
      return `${readlinkSync(`/proc/${pid}/cwd`)}/`.startsWith(`${folder}/`);
    } catch {
      return false;
    }
  };
  return existsSync('/proc')
    ? readdirSync('/proc')
        .filter((name) => /^\d+$/.test(name) && worksThere(name))
        .map(Number)
    : [];
}
