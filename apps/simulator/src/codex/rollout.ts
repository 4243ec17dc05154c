import { appendJsonLine, readJsonLines, type SimulatedWindow, WINDOW_MS } from '@leeway/simulation';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

export interface RolloutTurn {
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

  get turns(): RolloutTurn[] {
    return (readJsonLines(this.file) as object[]).filter((line): line is RolloutTurn => 'prompt' in line);
  }

  event(payload: object): void {
    appendJsonLine(this.file, { timestamp: new Date().toISOString(), type: 'event_msg', payload });
  }

  /** What a reply tells of quota, and the tokens of the whole thread so far. */
  meter(usage: Record<string, number> | null, windows: SimulatedWindow[]): void {
    const answers = this.turns.filter(({ error }) => !error).length + 1;
    const total = usage && Object.fromEntries(Object.entries(usage).map(([name, count]) => [name, count * answers]));
    const [primary, secondary] = windows
      .filter(({ model }) => !model)
      .map(({ kind, usedPercent, resetsAtMs }) => ({
        used_percent: Math.floor(usedPercent),
        window_minutes: WINDOW_MS[kind] / 60_000,
        resets_at: resetsAtMs / 1000,
      }));
    const info = total && { total_token_usage: total };
    this.event({ type: 'token_count', info, rate_limits: { limit_id: 'codex', primary, secondary } });
  }

  add(turn: RolloutTurn): void {
    appendJsonLine(this.file, turn);
  }
}
