import { UserError } from '@leeway/home/user-error';
import { spawnSync } from 'node:child_process';

export interface Service {
  command: string[];
  env: Record<string, string>;
  /** For a manager that keeps no log of its own. */
  logFile: string;
}

/** The system's own way to keep a user's program running. */
export interface ServiceManager {
  file: string;
  render(service: Service): string;
  /** Starts it from `file`, afresh if it is running, and at every login. */
  start(): void | Promise<void>;
  stop(): void | Promise<void>;
  isRunning(): boolean;
  advice(service: Pick<Service, 'logFile'>): string[];
}

export function tryControl(program: string, args: string[]): { succeeded: boolean; output: string } {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    env: process.env,
    encoding: 'utf8',
    timeout: 120_000,
  });
  if (error)
    throw new UserError(
      `${program} cannot be run here (${error.message}). Keep leeway up running another way, such as in tmux.`,
    );
  return { succeeded: status === 0, output: `${stdout}${stderr}`.trim() };
}

export function control(program: string, args: string[]): void {
  const { succeeded, output } = tryControl(program, args);
  if (!succeeded) throw new UserError(`${[program, ...args].join(' ')} failed: ${output}`);
}
