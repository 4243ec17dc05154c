import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { HookCall } from '@leeway/harness/claude/wake-hook';
import { lockFolder } from '@leeway/home/lock';
import { homePaths } from '@leeway/home/paths';
import { isAlive } from '@leeway/home/processes';
import writeFileAtomic from 'write-file-atomic';
import type { FailedTurn } from './failed-turn.js';

interface Notes {
  /** Set while the session's last turn is one that failed. */
  failure?: FailedTurn;
  /** The wakes that were handed over since a turn last succeeded. */
  handedOver?: string[];
  handedOverAtMs?: number;
}

/** Where one session's hooks, each a process of its own, leave word for each other. */
export class SessionFolder {
  private readonly listeners: string;
  private readonly path: string;
  private readonly file: string;

  constructor(env: NodeJS.ProcessEnv, sessionPid: number) {
    this.listeners = join(homePaths(env).agentFolder, 'listeners');
    this.path = join(this.listeners, String(sessionPid));
    this.file = join(this.path, 'notes.json');
  }

  get failure(): FailedTurn | undefined {
    return this.notes.failure;
  }

  /** The wakes whose turn failed. */
  get unanswered(): string[] {
    const { failure, handedOver = [] } = this.notes;
    return failure ? handedOver : [];
  }

  noteTurn({ turnFailed, model }: HookCall, endedAtMs: number): void {
    const { notes } = this;
    if (turnFailed) {
      this.write({ ...notes, failure: { atMs: Date.now(), model, inARow: (notes.failure?.inARow ?? 0) + 1 } });
      return;
    }
    // A hook may be slow to start, and a success says nothing of what has happened since.
    const isLater = (atMs = 0): boolean => endedAtMs < atMs && atMs <= Date.now();
    const { failure, handedOver, handedOverAtMs } = notes;
    const kept: Notes = {
      ...(isLater(failure?.atMs) && { failure }),
      ...(isLater(handedOverAtMs) && { handedOver, handedOverAtMs }),
    };
    if (!isDeepStrictEqual(kept, notes)) this.write(kept);
  }

  noteHandedOver(texts: string[]): void {
    const { notes } = this;
    this.write({ ...notes, handedOver: [...(notes.handedOver ?? []), ...texts], handedOverAtMs: Date.now() });
  }

  /** False if another hook is listening. The one that listens also clears away the folders of ended sessions. */
  lock(): boolean {
    if (!lockFolder(this.path)) return false;
    const ended = readdirSync(this.listeners).filter((pid) => !isAlive(Number(pid)));
    for (const pid of ended) rmSync(join(this.listeners, pid), { recursive: true, force: true });
    return true;
  }

  private get notes(): Notes {
    return existsSync(this.file) ? (JSON.parse(readFileSync(this.file, 'utf8')) as Notes) : {};
  }

  private write(notes: Notes): void {
    mkdirSync(this.path, { recursive: true, mode: 0o700 });
    writeFileAtomic.sync(this.file, JSON.stringify(notes), { mode: 0o600, fsync: false });
  }
}
