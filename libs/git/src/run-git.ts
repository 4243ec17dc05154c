import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { UserError } from '@leeway/home/user-error';
import { MINUTE_MS } from '@leeway/protocol/durations';

const DEADLINE_MS = 30 * MINUTE_MS;

export interface GitCall {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input?: Buffer | string;
  /** Past this much output, git is stopped and the answer is `cut`. */
  mostBytes?: number;
  /** A lock that git inherits, so that it stays held if this process is killed while git works on. */
  lockDescriptor?: number;
  signal?: AbortSignal;
}

export interface GitAnswer {
  output: Buffer;
  errors: string;
  cut: boolean;
}

/** Its message is what git said. */
export class GitError extends UserError {
  constructor(
    said: string,
    readonly exitCode: number | null,
  ) {
    super(said);
  }
}

export function runGit(args: string[], call: GitCall): Promise<GitAnswer> {
  const { cwd, env, input, mostBytes = Infinity, lockDescriptor = 'ignore', signal } = call;
  return new Promise((resolve, reject) => {
    const stdin = input === undefined ? 'ignore' : 'pipe';
    const git = spawn('git', args, { cwd, env, signal, stdio: [stdin, 'pipe', 'pipe', lockDescriptor] });
    const deadline = setTimeout(() => git.kill(), DEADLINE_MS).unref();
    const parts: Buffer[] = [];
    let [bytes, errors] = [0, ''];
    git.stdout?.on('data', (part: Buffer) => {
      parts.push(part);
      if ((bytes += part.length) > mostBytes) git.stdout?.destroy();
    });
    git.stderr?.setEncoding('utf8').on('data', (part: string) => (errors += part));
    // A git that fails stops reading, and its exit code tells of that.
    git.stdin?.on('error', () => undefined).end(input);
    git.on('error', (cause: NodeJS.ErrnoException) => {
      const missing = existsSync(cwd) ? 'git was not found. Install it, or put it on the PATH.' : `${cwd} is gone.`;
      reject(cause.code === 'ENOENT' ? new UserError(missing) : cause);
    });
    git.on('close', (exitCode) => {
      clearTimeout(deadline);
      const cut = bytes > mostBytes;
      if (exitCode === 0 || cut) resolve({ output: Buffer.concat(parts).subarray(0, mostBytes), errors, cut });
      else reject(new GitError(complaintIn(errors) || `git ${args[0] ?? ''} did not finish`, exitCode));
    });
  });
}

function complaintIn(errors: string): string {
  const lines = errors.split('\n').filter((line) => line.trim() !== '' && !line.startsWith('hint:'));
  const plain = lines.map((line) => line.replace(/^(fatal|error): /, '').replace(/\.$/, ''));
  return plain.slice(0, 3).join('; ');
}

/** For the commands that answer no by exiting with 1. */
export function unlessNo<Answer>(asking: Promise<Answer>): Promise<Answer | null> {
  return asking.catch((error: unknown) => {
    if (error instanceof GitError && error.exitCode === 1) return null;
    throw error;
  });
}
