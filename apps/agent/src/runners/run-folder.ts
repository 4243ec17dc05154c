import { once } from 'node:events';
import { rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { lockFolder } from '@leeway/home/lock';
import { readBytes, sizeOf } from './read-bytes.js';
import { type Job, spawnSupervisor } from './supervisor.js';

const BLANK = ' '.repeat(16);
const STDERR_END_BYTES = 4096;
const OUTPUT_END_BYTES = 16_384;

type RunFile = 'notes' | 'input' | 'pid' | 'status' | 'output' | 'output.end' | 'errors' | 'errors.end' | 'log';

/** How this machine runs a supervisor. */
export interface SupervisorHost {
  /** The command that starts a POSIX shell. */
  shell: string[];
  onStart?: (pid: number) => void;
}

/** Where an attempt's supervisor and the agent meet. It is the whole truth about the process. */
export class RunFolder {
  /** An attempt of several steps has a folder for each, and one log, in which this one's part begins at `offset`. */
  constructor(
    private readonly path: string,
    private readonly host: SupervisorHost = { shell: ['/bin/sh'] },
    readonly log = { file: join(path, 'log'), offset: 0 },
  ) {}

  file(name: RunFile): string {
    return join(this.path, name);
  }

  /** Known by a lock that the kernel holds, so a reused process id cannot mislead it. */
  get supervised(): boolean {
    const lock = lockFolder(this.path);
    lock?.release();
    return lock === null;
  }

  /** The supervisor's, which is also its process group's. The work never starts before this is written. */
  get pid(): number | null {
    return this.numberIn('pid');
  }

  get exit(): { code: number; atMs: number } | null {
    const code = this.numberIn('status');
    return code === null ? null : { code, atMs: Math.round(statSync(this.file('status')).mtimeMs) };
  }

  /** Only once there is output. */
  get printedAtMs(): number {
    return statSync(this.file('output')).mtimeMs;
  }

  get stderrEnd(): string {
    return this.endOf('errors', STDERR_END_BYTES);
  }

  get outputEnd(): string {
    return this.endOf('output', OUTPUT_END_BYTES);
  }

  /** The lock is taken before the supervisor exists and handed to it, so there is no moment when it cannot be seen. */
  async start(job: Job, onExit: () => void): Promise<void> {
    const lock = lockFolder(this.path);
    if (!lock) throw new Error('it is already running');
    try {
      const notes = job.notes.map((note) => `[leeway] ${note}\n`).join('');
      for (const [name, text] of Object.entries({ notes, input: job.input, pid: BLANK, status: BLANK })) {
        writeFileSync(join(this.path, name), text, { mode: 0o600 });
      }
      const supervisor = spawnSupervisor(job, this.path, lock.descriptor, this.host.shell).on('exit', onExit);
      supervisor.unref();
      await once(supervisor, 'spawn');
      if (supervisor.pid) this.host.onStart?.(supervisor.pid);
    } finally {
      lock.release();
    }
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true });
  }

  private endOf(stream: 'errors' | 'output', bytes: number): string {
    const file = this.file(sizeOf(this.file(`${stream}.end`)) > 0 ? `${stream}.end` : stream);
    return readBytes(file, Math.max(0, sizeOf(file) - bytes), bytes).toString();
  }

  private numberIn(name: RunFile): number | null {
    const digits = /^(\d+)\n/.exec(readBytes(this.file(name), 0, BLANK.length).toString())?.[1];
    return digits ? Number(digits) : null;
  }
}
