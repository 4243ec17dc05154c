import type { Transaction } from '@leeway/database';
import { MINUTE_MS, type Settings } from '@leeway/protocol';
import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { AccountIndex, type AccountLookup } from '../accounts/account-index.js';
import { Draft } from '../accounts/draft.js';
import { Bookings } from '../hires/bookings.js';
import { LiveTasks } from '../lifecycle/live-tasks.js';
import { TaskChange } from '../lifecycle/task-change.js';
import { type AttemptRow, currentAttempt, type TaskRow } from '../lifecycle/task-row.js';
import { passOverLine } from '../line/pass.js';
import type { LineStep } from '../line/snapshot.js';
import type { MachineDirectory } from '../machines/machine-directory.js';
import { ProjectedReadings } from './projected-readings.js';
import { projectedStarts } from './projected-starts.js';

/** The clock moves at least this part of the whole period at a time, which bounds the work. */
const MOST_STEPS = 720;
/** A task that waits is looked at again at least this often. */
const LONGEST_STEP_MS = 30 * MINUTE_MS;

export interface Present {
  tasks: readonly TaskRow[];
  accounts: AccountLookup;
  machines: MachineDirectory;
  settings: Settings;
}

export function endOf({ startedAt, minutes }: AttemptRow): number | null {
  return startedAt && startedAt.getTime() + minutes * MINUTE_MS;
}

/**
 * The fleet played forward in memory, by the hub's own line and lifecycle and by the machines' own scheduler. Every
 * task takes as long as its estimate, and succeeds. Nothing is stored, and no lock is held.
 */
export class Projection {
  private readonly live = new LiveTasks();
  private readonly ended = new Map<string, TaskRow>();
  private readonly readings: ProjectedReadings;
  private accounts: AccountLookup;

  constructor(private readonly fleet: Present) {
    for (const task of fleet.tasks) this.live.put(task);
    this.accounts = fleet.accounts;
    this.readings = new ProjectedReadings(fleet.machines, fleet.settings);
  }

  /** Answers with those tasks as they would be once they had all started, or else at `untilMs`. */
  async play(tasks: readonly TaskRow[], fromMs: number, untilMs: number): Promise<TaskRow[]> {
    const latest = (task: TaskRow): TaskRow => this.live.get(task.id) ?? this.ended.get(task.id) ?? task;
    const shortestStepMs = Math.max(MINUTE_MS, (untilMs - fromMs) / MOST_STEPS);
    for (let nowMs = fromMs; nowMs <= untilMs; nowMs = Math.max(this.nextNewsAfter(nowMs), nowMs + shortestStepMs)) {
      this.step(nowMs, nowMs > fromMs);
      if (tasks.every((task) => latest(task).status !== 'queued')) break;
      await yieldToOthers();
    }
    return tasks.map(latest);
  }

  private step(nowMs: number, hasTimePassed: boolean): void {
    const { machines, settings } = this.fleet;
    const now = new Date(nowMs);
    // A projection only applies events, which never touches the transaction.
    const draft = new Draft(this.accounts, undefined as unknown as Transaction, nowMs);
    const bookings = new Bookings(draft, { directory: machines, settings });
    const change = new TaskChange(this.live, { bookings, machines, settings, now, changedAt: now });
    const applyAll = (steps: Iterable<LineStep>): number => {
      let applied = 0;
      for (const { task, event } of steps) {
        const after = change.apply(task, event);
        if (!this.live.get(task.id)) this.ended.set(task.id, after);
        if (event.type === 'started' || event.type === 'offer') applied += 1;
      }
      return applied;
    };

    if (hasTimePassed) this.readings.read(draft);
    applyAll(this.endings(nowMs));
    // A start makes room in a machine's lookahead, and an offer may be started at once.
    for (let moved = true; moved;) {
      const starts = (): LineStep[] => machines.all().flatMap((machine) => projectedStarts(machine, change));
      moved = applyAll(passOverLine(change)) + applyAll(starts()) > 0;
    }
    this.accounts = AccountIndex.of(draft.all());
  }

  private running(): { task: TaskRow; attemptId: string; endMs: number }[] {
    return this.live
      .keys('machine')
      .flatMap((machineId) => this.live.by('machine', machineId))
      .flatMap((task) => {
        const attempt = currentAttempt(task);
        const endMs = attempt && endOf(attempt);
        return attempt && endMs ? { task, attemptId: attempt.id, endMs } : [];
      });
  }

  private endings(nowMs: number): LineStep[] {
    return this.running()
      .filter(({ endMs }) => endMs <= nowMs)
      .map(({ task, attemptId }) => ({ task, event: { type: 'ended', attemptId, outcome: { kind: 'done' } } }));
  }

  private nextNewsAfter(nowMs: number): number {
    const retries = this.live.keys('lane').flatMap((lane) => {
      const [first] = this.live.by('lane', lane);
      return [first?.notBefore?.getTime() ?? NaN, Date.parse(first?.waiting?.retryAt ?? '')];
    });
    const times = [...this.running().map(({ endMs }) => endMs), ...retries].filter((atMs) => atMs > nowMs);
    return times.reduce((first, atMs) => Math.min(first, atMs), nowMs + LONGEST_STEP_MS);
  }
}
