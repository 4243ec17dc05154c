import { appendJsonLine, readJsonLines } from '@leeway/simulation';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export interface Turn {
  prompt: string;
  error?: { message: string; codexErrorInfo: unknown };
}

/** A thread's transcript, kept where the real CLI keeps it. */
export class Rollout {
  private constructor(private readonly file: string) {}

  static find(profileFolder: string, threadId: string): Rollout | null {
    const sessions = join(profileFolder, 'sessions');
    const files = existsSync(sessions) ? readdirSync(sessions, { recursive: true, encoding: 'utf8' }) : [];
    const file = files.find((name) => name.endsWith(`-${threadId}.jsonl`));
    return file ? new Rollout(join(sessions, file)) : null;
  }

  static start(profileFolder: string, threadId: string): Rollout {
    const now = new Date().toISOString().slice(0, 19).replaceAll(':', '-');
    const day = join(profileFolder, 'sessions', ...now.slice(0, 10).split('-'));
    mkdirSync(day, { recursive: true });
    return new Rollout(join(day, `rollout-${now}-${threadId}.jsonl`));
  }

  get turns(): Turn[] {
    return readJsonLines(this.file) as Turn[];
  }

  add(turn: Turn): void {
    appendJsonLine(this.file, turn);
  }
}
