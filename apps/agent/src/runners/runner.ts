import type { RunEvent } from '@leeway/harness';
import { UserError } from '@leeway/home/user-error';
import { type Assignment, durationWords, type Outcome, SECOND_MS } from '@leeway/protocol';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { ended } from '../journal/ended.js';
import type { Ending, Queued, Running } from '../journal/entry.js';
import { Journal } from '../journal/journal.js';
import { TaskMeter } from '../machine/task-meter.js';
import { realFolder } from '../platform/allowed-folders.js';
import { Clock } from '../platform/clock.js';
import { Listeners } from '../platform/listeners.js';
import { Log } from '../platform/log.js';
import { Problems } from '../platform/problems.js';
import { messageOf, sentence } from '../platform/sentence.js';
import { Preparer } from './preparer.js';
import { bootId } from '../platform/boot-id.js';
import { AccountSwitched, Providers } from './providers.js';
import { Run, type RunEnd } from './run.js';
import { RunFolders } from './run-folders.js';
import { strayOf } from './strays.js';

const LOOK_EVERY_MS = 200;

/** Takes an attempt from admitted to ended. It is in the journal before its process exists. */
@Injectable()
export class Runner implements OnModuleDestroy {
  private readonly runs = new Map<string, Run>();
  /** On the real clock, because it waits for real processes. */
  private looking: NodeJS.Timeout | undefined;
  private closed = false;
  private readonly logs = new Listeners();
  private readonly slowDowns = new Listeners<{ assignment: Assignment; retryAfterMs: number | null }>();
  private readonly processes = new Listeners<{ assignment: Assignment; pid: number }>();
  readonly onProcess = this.processes.add;
  readonly onLog = this.logs.add;
  readonly onSlowDown = this.slowDowns.add;

  constructor(
    private readonly journal: Journal,
    private readonly folders: RunFolders,
    private readonly preparer: Preparer,
    private readonly providers: Providers,
    private readonly meter: TaskMeter,
    private readonly problems: Problems,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** False if the start could not be recorded, and so did not happen. */
  start({ attemptId, assignment }: Queued): boolean {
    const entry: Running = { state: 'running', attemptId, assignment, startedAtMs: this.clock.now(), bootId: bootId() };
    if (!this.journal.commit(entry)) return false;
    this.log.failuresOf('Starting a task', this.launch(entry));
    return true;
  }

  /** Takes over an attempt from the agent before this one. */
  pickUp(entry: Running): void {
    const folder = this.folders.of(entry.attemptId);
    const neverSpawned = !folder.supervised && folder.pid === null && entry.bootId === bootId();
    if (neverSpawned) {
      const again = { ...entry, startedAtMs: this.clock.now() };
      this.journal.put(again);
      this.log.failuresOf('Starting a task', this.launch(again));
    } else {
      this.follow(entry, 'picked-up');
    }
  }

  /** The first reason stands. One that comes after the work has finished only hurries its exit. */
  end(attemptId: string, ending: Ending): void {
    const run = this.runs.get(attemptId);
    if (!run?.finished) this.amend(attemptId, (entry) => !entry.ending && { ending });
    run?.terminate();
  }

  /** Set once a model's run has printed nothing for long. A command may well be quiet. */
  silentSinceMs({ attemptId, assignment, startedAtMs }: Running): number | undefined {
    if (assignment.work.kind === 'command') return undefined;
    return this.runs.get(attemptId)?.activity.silentSinceMs(startedAtMs, this.clock.now());
  }

  onModuleDestroy(): void {
    this.closed = true;
    this.stopLooking();
  }

  private stopLooking(): void {
    clearInterval(this.looking);
    this.looking = undefined;
  }

  private async launch({ attemptId, assignment }: Running): Promise<void> {
    try {
      const job = await this.preparer.prepare(assignment);
      if (assignment.worktree) this.amend(attemptId, () => ({ folder: job.cwd }));
      if (job.resumes || job.identity) this.amend(attemptId, () => ({ resumed: job.resumes, identity: job.identity }));
      const entry = this.running(attemptId);
      if (entry?.ending) {
        this.record(attemptId, entry.ending);
      } else if (entry) {
        await this.folders.of(attemptId).start(job, () => this.look(attemptId));
        this.follow(this.running(attemptId), 'spawned');
      }
    } catch (error) {
      const reason = error instanceof UserError ? error.message : `It could not be started: ${messageOf(error)}`;
      this.record(attemptId, { kind: error instanceof AccountSwitched ? 'withdrawn' : 'failed', reason });
    }
  }

  private follow(entry: Running | undefined, origin: 'spawned' | 'picked-up'): void {
    if (!entry) return;
    const { attemptId, assignment } = entry;
    let replaying = origin === 'picked-up';
    const interpreter = this.providers.interpreterFor(assignment.work);
    const isStray = strayOf(attemptId, realFolder(assignment.cwd) ?? assignment.cwd);
    const run = new Run(this.folders.of(attemptId), interpreter, isStray, this.clock, {
      event: (event) => this.hear(entry, event, replaying),
      log: () => this.logs.tell(),
      process: (pid) => this.processes.tell({ assignment, pid }),
    });
    if (entry.ending) run.terminate();
    this.runs.set(attemptId, run);
    this.looking ??= setInterval(() => this.runs.forEach((_, id) => this.look(id)), LOOK_EVERY_MS).unref();
    this.look(attemptId);
    replaying = false;
  }

  private hear(entry: Running, event: RunEvent, replaying: boolean): void {
    const { attemptId, assignment } = entry;
    if (event.type === 'wrong-payer') {
      this.amend(attemptId, () => ({ ending: { kind: 'failed', reason: sentence(event.reason) } }));
      this.runs.get(attemptId)?.terminate();
    }
    if (replaying) return;
    if (event.type === 'slow-down') this.slowDowns.tell({ assignment, retryAfterMs: event.retryAfterMs });
    this.providers.hear(entry, event);
  }

  private look(attemptId: string): void {
    const [run, entry] = [this.runs.get(attemptId), this.running(attemptId)];
    if (!run || !entry) return;
    try {
      const limitMs = (entry.assignment.timeoutSeconds ?? Infinity) * SECOND_MS;
      if (this.clock.now() - entry.startedAtMs >= limitMs) {
        this.end(attemptId, { kind: 'timed-out', reason: `It ran past its time limit of ${durationWords(limitMs)}.` });
      }
      const overdue = run.activity.overdue(this.clock.now());
      if (overdue) this.end(attemptId, overdue);
      const end = run.look();
      this.problems.clear(attemptId);
      if (end) this.log.failuresOf('Ending a task', this.conclude(attemptId, run, end));
    } catch (error) {
      this.problems.set(attemptId, `The log of “${entry.assignment.title}” is held up: ${messageOf(error)}`);
    }
  }

  private async conclude(attemptId: string, run: Run, { outcome, exitedAtMs }: RunEnd): Promise<void> {
    this.runs.delete(attemptId);
    if (this.runs.size === 0) this.stopLooking();
    const entry = this.running(attemptId);
    if (!entry) return;
    const { assignment, resumed, ending } = entry;
    const judged = ending ? { ...outcome, limit: undefined, setAside: undefined, ...ending } : outcome;
    run.addToLog(await this.providers.unprintedLog(entry, judged));
    const whole = await this.providers.conclude(entry, { ...judged, resumed });
    // A harness may give up without announcing a retry, and the next attempt must not follow at once.
    if (whole.kind === 'slowed') this.slowDowns.tell({ assignment, retryAfterMs: null });
    this.record(attemptId, whole, exitedAtMs);
  }

  private record(attemptId: string, outcome: Outcome, exitedAtMs = Infinity): void {
    const entry = this.running(attemptId);
    if (!entry) return;
    const endedAtMs = Math.max(entry.startedAtMs, Math.min(exitedAtMs, this.clock.now()));
    this.journal.put({ ...ended(entry, outcome, endedAtMs), peak: this.meter.finish(attemptId) });
    this.log.info('A task ended', { taskId: entry.assignment.taskId, attemptId, outcome: outcome.kind });
  }

  private amend(attemptId: string, change: (entry: Running) => Partial<Running> | false): void {
    const entry = this.running(attemptId);
    const changed = entry && change(entry);
    if (entry && changed) this.journal.put({ ...entry, ...changed });
  }

  /** Nothing once this agent has stopped: the home may already be another's. */
  private running(attemptId: string): Running | undefined {
    const entry = this.journal.get(attemptId);
    return entry?.state === 'running' && !this.closed ? entry : undefined;
  }
}
