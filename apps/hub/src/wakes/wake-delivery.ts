import { Database, type Prisma } from '@leeway/database';
import { DAY_MS, HARNESS_NAMES, HARNESSES, MINUTE_MS, SECOND_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Job } from 'bullmq';
import { Agents } from '../machines/agents.gateway.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Clock } from '../platform/clock.js';
import { type JobQueue, Jobs, putOff } from '../platform/jobs.js';
import { Signals } from '../platform/signals.js';
import { Subscribers } from '../sockets/subscribers.js';
import { WAKES_STORED } from './wake-signals.js';
import { presentWake, WITH_NOTICE } from './wake-view.js';

const RETRIES = { attempts: 5, backoff: { type: 'exponential', delay: SECOND_MS } };
const BATCH_WAKES = 200;
const PUSHES_AT_ONCE = 8;
const IN_CALL_WAIT_MS = 2 * SECOND_MS;
/** A machine that was away for longer finds the wake unread, and is not interrupted with old news. */
const PUSH_FOR_MS = DAY_MS;

/** The sessions that run no hook to wait for their wakes. */
const PUSHED_TO: Prisma.LeadWhereInput = {
  harness: { in: HARNESS_NAMES.filter((name) => HARNESSES[name].wokenBy === 'push') },
  profileLabel: { not: null },
  taskId: null,
};

/** Takes stored wakes to `lead.wake` subscribers and to the sessions that need them pushed. */
@Injectable()
export class WakeDelivery {
  private readonly pushes: JobQueue<{ wakeId: string }>;

  constructor(
    private readonly database: Database,
    private readonly subscribers: Subscribers,
    private readonly agents: Agents,
    private readonly machines: MachineDirectory,
    private readonly clock: Clock,
    signals: Signals,
    jobs: Jobs,
  ) {
    const announcements = jobs.queue<object>('announce-wakes', () => this.announce());
    this.pushes = jobs.queue('push-wake', ({ wakeId }, job) => this.push(wakeId, job), PUSHES_AT_ONCE);
    signals.on(WAKES_STORED, () => announcements.add({}, RETRIES));
    jobs.every('sweep-wakes', MINUTE_MS, () => this.sweep());
  }

  private async announce(): Promise<void> {
    const where = { awaits: 'announce' };
    const rows = await this.database.wake.findMany({
      where,
      orderBy: { sequence: 'asc' },
      take: BATCH_WAKES,
      include: WITH_NOTICE,
    });
    if (rows.length === 0) return;

    // Claimed before it is told, so that no subscriber hears a wake from two hubs.
    const claim = async (awaits: 'push' | null, lead?: Prisma.LeadWhereInput): Promise<string[]> => {
      const claimed = await this.database.wake.updateManyAndReturn({
        where: { ...where, lead, id: { in: rows.map(({ id }) => id) } },
        data: { awaits },
        select: { id: true },
      });
      return claimed.map(({ id }) => id);
    };
    const toPush = await claim('push', PUSHED_TO);
    const claimedIds = new Set([...toPush, ...(await claim(null))]);
    for (const row of rows)
      if (claimedIds.has(row.id)) this.subscribers.tellLead(row.leadId, 'lead.wake', presentWake(row));
    await this.queuePushes(toPush);
    if (rows.length === BATCH_WAKES) await this.announce();
  }

  private async push(wakeId: string, job: Job): Promise<void> {
    const wake = await this.database.wake.findFirst({ where: { id: wakeId, awaits: 'push' }, include: { lead: true } });
    if (!wake) return;
    const { machineId, sessionId, profileLabel } = wake.lead;
    if (wake.readAt === null && machineId && sessionId && profileLabel) {
      if (!this.machines.get(machineId)?.connected) return;
      const { failure, inCall } = await this.agents.ask(machineId, 'wake.deliver', {
        wakeId,
        sessionId,
        profileLabel,
        text: wake.text,
      });
      // The call may fail or be cancelled, and so leave the wake unread.
      if (inCall) return putOff(job, IN_CALL_WAIT_MS);
      const isLastTry = job.attemptsMade + 1 >= RETRIES.attempts;
      if (failure !== null && !isLastTry) throw new Error(failure);
    }
    await this.database.wake.updateMany({ where: { id: wakeId }, data: { awaits: null } });
  }

  /** Finds what was never queued, was lost with Redis, or waited for its machine to come back. */
  private async sweep(): Promise<void> {
    await this.announce();
    const tooOld = { lt: new Date(this.clock.nowMs() - PUSH_FOR_MS) };
    await this.database.wake.updateMany({ where: { awaits: 'push', createdAt: tooOld }, data: { awaits: null } });
    const waiting = await this.database.wake.findMany({
      where: { awaits: 'push' },
      orderBy: { sequence: 'asc' },
      select: { id: true, lead: { select: { machineId: true } } },
    });
    await this.queuePushes(
      waiting.filter(({ lead }) => this.machines.get(lead.machineId ?? '')?.connected).map(({ id }) => id),
    );
  }

  private async queuePushes(wakeIds: string[]): Promise<void> {
    for (const wakeId of wakeIds) await this.pushes.add({ wakeId }, { ...RETRIES, jobId: wakeId });
  }
}
