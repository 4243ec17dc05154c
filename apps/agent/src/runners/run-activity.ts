import type { RunEvent } from '@leeway/harness';
import { durationWords, HOUR_MS, type Outcome, SECOND_MS } from '@leeway/protocol';

/** How long a harness may take to exit after its last word. */
const LINGER_MS = 10 * SECOND_MS;
/** In all, over a run. Claude Code's own limit for one background command is at most this. */
const MOST_WAITING_MS = 2 * HOUR_MS;
const SILENT_AFTER_MS = HOUR_MS;

type State = { is: 'working' } | { is: 'waiting'; on: string; sinceMs: number } | { is: 'finished'; sinceMs: number };

/** What a harness is doing, going by what it has printed, and whether that has gone on too long. */
export class RunActivity {
  private state: State = { is: 'working' };
  private waitedMs = 0;
  private heardAtMs: number | undefined;

  get finished(): boolean {
    return this.state.is === 'finished';
  }

  printed(atMs: number): void {
    this.heardAtMs = atMs;
  }

  handle(event: RunEvent, nowMs: number): void {
    if (event.type !== 'working' && event.type !== 'waiting' && event.type !== 'finished') return;
    if (this.state.is === 'waiting') this.waitedMs += nowMs - this.state.sinceMs;
    this.state =
      event.type === 'waiting' ? { is: 'waiting', on: event.on, sinceMs: nowMs } : { is: event.type, sinceMs: nowMs };
  }

  lingers(nowMs: number): boolean {
    return this.state.is === 'finished' && nowMs - this.state.sinceMs >= LINGER_MS;
  }

  /** Set once it has waited too long for what may never end, such as a server. */
  overdue(nowMs: number): Pick<Outcome, 'kind' | 'reason'> | undefined {
    const { state } = this;
    if (state.is !== 'waiting' || this.waitedMs + nowMs - state.sinceMs < MOST_WAITING_MS) return undefined;
    const reason = `It answered, then waited ${durationWords(MOST_WAITING_MS)} for ${state.on}, so Leeway ended it.`;
    return { kind: 'timed-out', reason };
  }

  silentSinceMs(startedAtMs: number, nowMs: number): number | undefined {
    const sinceMs = this.heardAtMs ?? startedAtMs;
    return nowMs - sinceMs >= SILENT_AFTER_MS ? sinceMs : undefined;
  }
}
