import { MINUTE_MS } from '@leeway/protocol';
import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { DelayedError, type Job, type JobsOptions } from 'bullmq';
import { setTimeout as sleep } from 'node:timers/promises';
import { type AnyQueue, type AnyWorker, JobBackend } from './job-backend.js';

const UPKEEP_QUEUE = 'upkeep';
const SHUTDOWN_GRACE_MS = 3000;
/** A worker is woken when a job arrives, so it need rarely look by itself. */
const IDLE_LOOK_SECONDS = 30;
/** BullMQ would run each new chore at once, when a new hub has nothing to tidy and is busy starting. */
const FIRST_CHORES_AFTER_MS = MINUTE_MS;

export interface JobQueue<Data> {
  /** Never throws: a job that cannot be queued is left to its module's sweep. Call it after the commit. */
  add(data: Data, options?: JobsOptions): Promise<void>;
}

interface Chore {
  everyMs: () => number;
  work: () => Promise<unknown>;
}

/** Ends a job's run, to be run again after a while. It uses up no attempt. */
export async function putOff(job: Job, delayMs: number): Promise<never> {
  await job.moveToDelayed(Date.now() + delayMs, job.token);
  throw new DelayedError();
}

/** Background work on BullMQ. A job may run twice or be lost with Redis, so each is idempotent and has a sweep. */
@Injectable()
export class Jobs implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger('Jobs');
  private readonly queues: AnyQueue[] = [];
  private readonly workers: AnyWorker[] = [];
  private readonly workersToStart: (() => AnyWorker)[] = [];
  private readonly chores = new Map<string, Chore>();
  private readonly upkeep: AnyQueue;
  private scheduleCheck?: NodeJS.Timeout;

  constructor(private readonly backend: JobBackend) {
    this.upkeep = this.open(UPKEEP_QUEUE, ({ name }) => this.runChore(name), 2);
  }

  /** Declare in a constructor. A job that throws is retried as its `attempts` and `backoff` say. */
  queue<Data>(name: string, work: (data: Data, job: Job) => Promise<unknown>, concurrency = 1): JobQueue<Data> {
    const queue = this.open(name, (job) => work(job.data as Data, job), concurrency);
    return {
      add: async (data, options) => {
        await queue.add(name, data, options).catch(this.report);
      },
    };
  }

  /** Declare in a constructor. One hub does the work each period. Call `reschedule` when a period changes. */
  every(name: string, everyMs: number | (() => number), work: () => Promise<unknown>): void {
    this.chores.set(name, { everyMs: typeof everyMs === 'number' ? () => everyMs : everyMs, work });
  }

  async reschedule(firstAfterMs = 0): Promise<void> {
    for (const [name, { everyMs }] of this.chores) {
      const every = everyMs();
      const scheduled = await this.upkeep.getJobScheduler(name);
      // After the clock is put back, the next run would be as far off as the clock was fast.
      const isTooFarOff = (scheduled?.next ?? 0) > Date.now() + 2 * every;
      if (isTooFarOff) await this.upkeep.removeJobScheduler(name);
      else if (scheduled?.every === every) continue;
      const startDate = firstAfterMs > 0 ? Date.now() + Math.min(firstAfterMs, every) : undefined;
      await this.upkeep.upsertJobScheduler(name, { every, startDate }, { name });
    }
  }

  get choreNames(): string[] {
    return [...this.chores.keys()];
  }

  /** Does a chore now, on this hub. */
  async runChore(name: string): Promise<void> {
    await this.chores.get(name)?.work();
  }

  async onApplicationBootstrap(): Promise<void> {
    this.workers.push(...this.workersToStart.map((start) => start()));
    await this.reschedule(FIRST_CHORES_AFTER_MS);
    // Redis may come back empty.
    this.scheduleCheck = setInterval(() => void this.reschedule().catch(this.report), MINUTE_MS / 2);
  }

  async onModuleDestroy(): Promise<void> {
    clearInterval(this.scheduleCheck);
    const closing = Promise.allSettled([...this.workers, ...this.queues].map((each) => each.close()));
    await Promise.race([closing, sleep(SHUTDOWN_GRACE_MS, undefined, { ref: false })]);
  }

  private open(name: string, work: (job: Job) => Promise<unknown>, concurrency: number): AnyQueue {
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    const queue = this.backend.queue(name, { defaultJobOptions, streams: { events: { maxLen: 100 } } }, this.report);
    const logged = (job: Job): Promise<unknown> =>
      work(job).catch((error: unknown) => {
        if (!(error instanceof DelayedError)) this.logger.warn(`The ${job.name} job failed: ${String(error)}`);
        throw error;
      });
    const options = { concurrency, drainDelay: IDLE_LOOK_SECONDS };
    this.queues.push(queue);
    this.workersToStart.push(() => this.backend.worker(name, logged, options, this.report));
    return queue;
  }

  private readonly report = (error: unknown): void => this.logger.warn(String(error));
}
