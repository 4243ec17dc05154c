import { OutOfReach } from '@leeway/git';
import type { RunEvent } from '@leeway/harness';
import { UserError } from '@leeway/home/user-error';
import { type Assignment, durationWords, type Outcome, SECOND_MS } from '@leeway/protocol';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { ended } from '../journal/ended.js';
import type { ForcedEnd, Queued, Running } from '../journal/entry.js';
import { Journal } from '../journal/journal.js';
import { TaskMeter } from '../machine/task-meter.js';
import { realFolder } from '../platform/allowed-folders.js';
import { Clock } from '../platform/clock.js';
import { Listeners } from '../platform/listeners.js';
import { Log } from '../platform/log.js';
import { Problems } from '../platform/problems.js';
import { messageOf, sentence } from '../platform/sentence.js';
import { Collector } from './collector.js';
import { Preparer } from './preparer.js';
import { bootId } from '../platform/boot-id.js';
import { orphanTest } from './process-tree.js';
import { ProfileGone, Providers } from './providers.js';
import { sizeOf } from './read-bytes.js';
import { SupervisedRun, type RunEnd } from './supervised-run.js';
import { RunFolders } from './run-folders.js';
import { ScriptSlots } from './script-slots.js';
import { asRun, higherPeak, overdueScript } from './steps.js';

const POLL_EVERY_MS = 200;

/**
 * Takes an attempt from admitted to ended: prepare, run and collect, and in a worktree the same again for its set-up
 * and its check. Each process is in the journal before it exists.
 */
@Injectable()
export class Runner implements OnModuleDestroy {
  private readonly runs = new Map<string, SupervisedRun>();
  /** Aborted, with the `ForcedEnd`, once an attempt is to go no further than the process that it has. */
  private readonly halts = new Map<string, AbortController>();
  /** On the real clock, because it waits for real processes. */
  private polling: NodeJS.Timeout | undefined;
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
    private readonly collector: Collector,
    private readonly slots: ScriptSlots,
    private readonly providers: Providers,
    private readonly meter: TaskMeter,
    private readonly problems: Problems,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** False if the start could not be recorded, and so did not happen. */
  start({ attemptId, assignment }: Queued): boolean {
    const entry: Running = {
      state: 'running',
      attemptId,
      assignment,
      startedAtMs: this.clock.now(),
      bootId: bootId(),
      identity: this.providers.identityFor(assignment.work),
    };
    if (!this.journal.commit(entry)) return false;
    this.log.failuresOf('Starting a task', this.launch(entry));
    return true;
  }

  /** Takes over an attempt from the agent before this one. */
  pickUp(entry: Running): void {
    const folder = this.folders.ofStep(entry);
    const neverSpawned = !folder.supervised && folder.pid === null && entry.bootId === bootId();
    if (neverSpawned) {
      const again = entry.step?.logOffset ? entry : { ...entry, startedAtMs: this.clock.now() };
      this.journal.put(again);
      this.log.failuresOf('Starting a task', this.launch(again));
    } else {
      if (entry.step?.slot) this.slots.retake(entry.attemptId, entry.step.slot.id);
      this.follow(entry, 'picked-up');
    }
  }

  /** The first reason stands. One that comes after the work has finished only hurries its exit. */
  end(attemptId: string, ending: ForcedEnd): void {
    const run = this.runs.get(attemptId);
    if (!run?.finished) this.amend(attemptId, (entry) => !entry.ending && { ending });
    if (this.running(attemptId)) this.haltOf(attemptId).abort(ending);
    run?.terminate();
  }

  /** Set once a model's run has printed nothing for long. A command may well be quiet. */
  silentSinceMs(entry: Running): number | undefined {
    const { attemptId, assignment, startedAtMs } = asRun(entry);
    if (assignment.work.kind === 'command') return undefined;
    return this.runs.get(attemptId)?.activity.silentSinceMs(startedAtMs, this.clock.now());
  }

  onModuleDestroy(): void {
    this.closed = true;
    for (const halt of this.halts.values()) halt.abort();
    this.stopPolling();
  }

  private stopPolling(): void {
    clearInterval(this.polling);
    this.polling = undefined;
  }

  private async launch(admitted: Running): Promise<void> {
    const { attemptId } = admitted;
    const halt = this.haltOf(attemptId).signal;
    const ending = (): ForcedEnd | undefined =>
      this.running(attemptId)?.ending ?? (halt.reason as ForcedEnd | undefined);
    try {
      const { job, step, folder } = await this.preparer.prepare(admitted, halt);
      const [resumed, identity] = [job.resumes, admitted.identity ?? job.identity];
      if (step ?? resumed ?? identity) this.amend(attemptId, () => ({ step, folder, resumed, identity }));
      this.endIfSwitched(attemptId);
      const entry = this.running(attemptId);
      if (entry && !ending()) {
        await this.folders.ofStep(entry).start(job, () => this.poll(attemptId));
        this.follow(this.running(attemptId), 'spawned');
        return;
      }
    } catch (error) {
      if (!ending()) return this.goOn(attemptId, failureToStart(error));
    }
    const halted = ending();
    if (halted) await this.goOn(attemptId, halted);
  }

  private follow(entry: Running | undefined, origin: 'spawned' | 'picked-up'): void {
    if (!entry) return;
    const { attemptId, assignment } = entry;
    let replaying = origin === 'picked-up';
    const interpreter = this.providers.interpreterFor(asRun(entry).assignment.work);
    const isOrphan = orphanTest(attemptId, entry.folder ?? realFolder(assignment.cwd) ?? assignment.cwd);
    const run = new SupervisedRun(this.folders.ofStep(entry), interpreter, isOrphan, this.clock, {
      event: (event) => this.handle(entry, event, replaying),
      log: () => this.logs.tell(),
      process: (pid) => this.processes.tell({ assignment, pid }),
    });
    if (entry.ending) run.terminate();
    this.runs.set(attemptId, run);
    this.polling ??= setInterval(() => this.runs.forEach((_, id) => this.poll(id)), POLL_EVERY_MS).unref();
    this.poll(attemptId);
    replaying = false;
  }

  private handle(entry: Running, event: RunEvent, replaying: boolean): void {
    const { attemptId, assignment } = entry;
    if (event.type === 'wrong-payer') {
      this.amend(attemptId, () => ({ ending: { kind: 'failed', reason: sentence(event.reason) } }));
      this.runs.get(attemptId)?.terminate();
    }
    if (replaying) return;
    if (event.type === 'slow-down') this.slowDowns.tell({ assignment, retryAfterMs: event.retryAfterMs });
    this.providers.handle(entry, event);
  }

  private poll(attemptId: string): void {
    const [run, entry] = [this.runs.get(attemptId), this.running(attemptId)];
    if (!run || !entry) return;
    try {
      const limitMs = (entry.assignment.timeoutSeconds ?? Infinity) * SECOND_MS;
      if (this.clock.now() - entry.startedAtMs >= limitMs) {
        this.end(attemptId, { kind: 'timed-out', reason: `It ran past its time limit of ${durationWords(limitMs)}.` });
      }
      const overdue = run.activity.overdue(this.clock.now()) ?? overdueScript(entry, this.clock.now());
      if (overdue) this.end(attemptId, overdue);
      const end = run.poll();
      this.problems.clear(attemptId);
      if (end) this.log.failuresOf('Ending a task', this.conclude(attemptId, run, end));
      else if (!run.finished) this.endIfSwitched(attemptId);
    } catch (error) {
      this.problems.set(attemptId, `The log of “${entry.assignment.title}” is held up: ${messageOf(error)}`);
    }
  }

  /** A set-up or a check uses no account, so it goes on, and only the model's next turn is refused. */
  private endIfSwitched(attemptId: string): void {
    const entry = this.running(attemptId);
    const ending = entry && this.providers.endForSwitch(asRun(entry));
    if (ending) this.end(attemptId, ending);
  }

  private async conclude(attemptId: string, run: SupervisedRun, { outcome, exitedAtMs }: RunEnd): Promise<void> {
    this.runs.delete(attemptId);
    if (this.runs.size === 0) this.stopPolling();
    const entry = this.running(attemptId);
    if (!entry) return;
    const { assignment, resumed, ending } = entry;
    const judged = ending ? { ...outcome, limit: undefined, setAside: undefined, ...ending } : outcome;
    run.addToLog(await this.providers.unprintedLog(asRun(entry), judged));
    const whole = await this.providers.conclude(asRun(entry), { ...judged, resumed });
    // A harness may give up without announcing a retry, and the next attempt must not follow at once.
    if (whole.kind === 'slowed') this.slowDowns.tell({ assignment, retryAfterMs: null });
    await this.goOn(attemptId, whole, exitedAtMs);
  }

  /** Collects what a step has left, and then starts the next or records the attempt's end. */
  private async goOn(attemptId: string, outcome: Outcome, exitedAtMs = Infinity): Promise<void> {
    const before = this.running(attemptId);
    const collected = before && (await this.collector.after(before, outcome));
    const entry = this.running(attemptId);
    if (!entry || !collected) return;
    const peak = higherPeak(entry.peak, this.meter.finish(attemptId));
    if ('next' in collected) {
      const step = { ...collected.next, logOffset: sizeOf(this.folders.of(attemptId).log.file) };
      const next = { ...entry, step, peak };
      this.journal.put(next);
      return this.launch(next);
    }
    const endedAtMs = Math.max(entry.startedAtMs, Math.min(exitedAtMs, this.clock.now()));
    this.halts.delete(attemptId);
    this.journal.put({ ...ended(entry, collected.outcome, endedAtMs), peak, upload: collected.upload });
    this.log.info('A task ended', { taskId: entry.assignment.taskId, attemptId, outcome: collected.outcome.kind });
  }

  private haltOf(attemptId: string): AbortController {
    const halt = this.halts.get(attemptId) ?? new AbortController();
    this.halts.set(attemptId, halt);
    return halt;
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

/** Where another machine or account may do better, the attempt is given back. */
function failureToStart(error: unknown): Outcome {
  const reason = error instanceof UserError ? error.message : `It could not be started: ${messageOf(error)}`;
  if (error instanceof ProfileGone) return { kind: 'signed-out', reason, setAside: 'profile' };
  return { kind: error instanceof OutOfReach ? 'refused' : 'failed', reason };
}
