import type { Capacity, Waiting } from '@leeway/protocol';
import {
  NO_COST,
  ProviderPace,
  queuedTask,
  sameWaiting,
  type Schedule,
  schedule,
  type ScheduleInput,
  startNowRefusal,
  SteadyCapacity,
} from '@leeway/scheduler';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Queued } from '../journal/entry.js';
import { Journal } from '../journal/journal.js';
import { MachineService } from '../machine/machine.service.js';
import { TaskMeter } from '../machine/task-meter.js';
import { type Cancel, Clock } from '../platform/clock.js';
import { Listeners } from '../platform/listeners.js';
import { Log } from '../platform/log.js';
import { MachineConfig } from '../platform/machine-config.js';
import { oneAtATime } from '../platform/one-at-a-time.js';
import { Runner } from '../runners/runner.js';
import { Reporter } from '../uplink/reporter.js';
import { Uplink } from '../uplink/uplink.js';
import { Queue } from './queue.js';
import { describer, providerOf } from './scheduled-task.js';
import { StartGate } from './start-gate.js';

const UNTIL_ASKED = { heldBy: 'recovering', allowsPlanned: false } as const;
const DISK_WAIT: Waiting = { reason: 'recovering', words: 'Waiting for disk space', canStartNow: false };

/** Runs the scheduler on every change and every sample, and starts what it admits. It needs no hub. */
@Injectable()
export class TaskLoop implements OnModuleDestroy {
  private readonly providers = new ProviderPace();
  private readonly steady = new SteadyCapacity();
  private last: Pick<Schedule, 'budget' | 'committed' | 'tight'> = {
    budget: NO_COST,
    committed: NO_COST,
    tight: false,
  };
  private shown: Capacity | undefined;
  private reasons = new Map<string, Waiting>();
  private parents = new Set<string>();
  private cancelRetry: Cancel | undefined;
  private closed = false;
  private readonly passSoon = oneAtATime(() => Promise.resolve().then(() => this.pass()));
  private readonly passes = new Listeners();
  readonly onPass = this.passes.add;

  constructor(
    private readonly journal: Journal,
    private readonly queue: Queue,
    private readonly runner: Runner,
    private readonly machine: MachineService,
    private readonly meter: TaskMeter,
    private readonly config: MachineConfig,
    private readonly gate: StartGate,
    private readonly clock: Clock,
    private readonly log: Log,
    uplink: Uplink,
    reporter: Reporter,
  ) {
    journal.onChange(() => this.reconsider());
    gate.onOpen(() => this.reconsider());
    machine.onChange(() => this.reconsider());
    runner.onSlowDown(({ assignment, retryAfterMs }) => {
      const provider = providerOf(assignment.work, config.current);
      if (provider) this.providers.strike(provider, clock.now(), retryAfterMs);
      this.reconsider();
    });
    uplink.handle('task.start-now', ({ attemptId }) => ({ refusal: this.startNow(attemptId) }));
    reporter.contribute('load', () => machine.load(this.last) ?? undefined);
  }

  get capacity(): Capacity | undefined {
    return this.shown;
  }

  /** The same object for as long as the reason has not really changed. */
  waiting(attemptId: string): Waiting | undefined {
    return this.reasons.get(attemptId);
  }

  setParents(taskIds: string[]): void {
    this.parents = new Set(taskIds);
    this.reconsider();
  }

  onModuleDestroy(): void {
    this.closed = true;
    this.cancelRetry?.();
  }

  private reconsider(): void {
    this.log.failuresOf('Scheduling', this.passSoon());
  }

  private pass(): void {
    if (this.closed) return;
    const input = this.input();
    const result = schedule(input);
    const queued = new Map(this.journal.inState('queued').map((entry) => [entry.assignment.taskId, entry]));
    for (const taskId of result.start) {
      const entry = queued.get(taskId);
      if (entry && !this.queue.refuse(entry) && !this.runner.start(entry)) result.waiting.set(taskId, DISK_WAIT);
    }
    this.last = result;
    const working = this.journal.inState('running').length;
    const capacity = { ...result.capacity, working, waiting: result.waiting.size };
    // Starting up says nothing of the machine, so it must not hold the number down afterwards.
    this.shown = input.machine.heldBy === 'recovering' ? capacity : this.steady.show(capacity, input.nowMs);
    this.journal.writeOwed();
    this.keepReasons(queued, result.waiting, input.nowMs);
    this.passes.tell();
  }

  private keepReasons(queued: Map<string, Queued>, waiting: Schedule['waiting'], nowMs: number): void {
    const before = this.reasons;
    this.reasons = new Map();
    let retryAtMs = Infinity;
    for (const [taskId, { attemptId }] of queued) {
      const [written, next] = [before.get(attemptId), waiting.get(taskId)];
      if (next) this.reasons.set(attemptId, written && sameWaiting(written, next, nowMs) ? written : next);
      if (next?.retryAt) retryAtMs = Math.min(retryAtMs, Date.parse(next.retryAt));
    }
    this.cancelRetry?.();
    if (retryAtMs < Infinity) this.cancelRetry = this.clock.after(retryAtMs - nowMs, () => this.reconsider());
  }

  private startNow(attemptId: string): string | null {
    const entry = this.journal.get(attemptId);
    if (entry?.state !== 'queued') return 'This task is not waiting on its machine.';
    const refusal = startNowRefusal(this.input(), entry.assignment.taskId);
    if (refusal) return refusal;
    if (this.queue.refuse(entry)) return "Its machine's config no longer allows it.";
    return this.runner.start(entry) ? null : `${DISK_WAIT.words}.`;
  }

  private input(): ScheduleInput {
    const describe = describer(this.config.current, this.meter);
    const [queued, running] = [this.journal.inState('queued'), this.journal.inState('running')];
    const unfinished = new Set([...queued, ...running].map(({ assignment }) => assignment.taskId));
    return {
      nowMs: this.clock.now(),
      queued: queued.map(({ assignment, queuedAtMs, follows }) =>
        queuedTask(describe(assignment), {
          batchId: assignment.batchId,
          priority: assignment.priority ?? 'normal',
          sequence: assignment.sequence,
          parentTaskId: assignment.parentTaskId,
          queuedAtMs,
          after: [...assignment.after, ...follows.filter(({ taskId }) => unfinished.has(taskId))],
        }),
      ),
      working: running.map(({ attemptId, assignment, startedAtMs }) => ({
        ...describe(assignment),
        ...this.meter.measurement(attemptId),
        startedAtMs,
        waitsForChildren: this.parents.has(assignment.taskId),
      })),
      machine: { ...this.machine.state(), ...(!this.gate.isOpen && UNTIL_ASKED) },
      providers: this.providers,
      tight: this.last.tight,
    };
  }
}
