import { Database } from '@leeway/database';
import { LIMITS, MINUTE_MS, type Report } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { isDeepStrictEqual } from 'node:util';
import { Clock } from '../platform/clock.js';
import { Jobs } from '../platform/jobs.js';
import { ThisMinute } from '../platform/this-minute.js';
import { MachineDirectory } from './machine-directory.js';

export interface Arrival {
  receivedAtMs: number;
  /** How far the machine's clock is ahead: subtract it from the times it measured. */
  skewMs: number;
}

/** Takes in what a report says of the machine itself. */
@Injectable()
export class MachineReports {
  private readonly reports: ThisMinute<number>;

  constructor(
    private readonly database: Database,
    private readonly directory: MachineDirectory,
    private readonly clock: Clock,
    jobs: Jobs,
  ) {
    this.reports = new ThisMinute(clock);
    jobs.every('store-last-heard', 5 * MINUTE_MS, () => this.storeLastHeard());
  }

  async hear(machineId: string, { sentAt, info, offer, load }: Report, by: 'socket' | 'post'): Promise<Arrival> {
    const receivedAtMs = this.clock.nowMs();
    const skewMs = sentAt ? Date.parse(sentAt) - receivedAtMs : 0;
    this.refuseIfTooOften(machineId);
    await this.directory.ensureKnown(machineId);

    const known = this.directory.stateOf(machineId);
    const lastHeardAt = new Date(receivedAtMs).toISOString();
    const lastStoredPostMs = Date.parse(known?.lastPostedAt ?? '');
    const toStore = {
      ...(info && !isDeepStrictEqual(info, known?.info) && { info }),
      ...(offer && !isDeepStrictEqual(offer, known?.offer) && { offer }),
      // To the minute, so that a machine stays online through a hub's restart without a write for each report.
      ...(by === 'post' && !(Math.abs(receivedAtMs - lastStoredPostMs) < MINUTE_MS) && { lastPostedAt: lastHeardAt }),
    };
    if (Object.keys(toStore).length > 0) {
      await this.database.machine.updateMany({ where: { id: machineId }, data: { ...toStore, lastHeardAt } });
    }
    const clockSkewSeconds = Math.round(skewMs / 1000) || 0;
    this.directory.change(machineId, { ...toStore, ...(load && { load }), lastHeardAt, clockSkewSeconds });
    return { receivedAtMs, skewMs };
  }

  private refuseIfTooOften(machineId: string): void {
    const { counts } = this.reports;
    const count = (counts.get(machineId) ?? 0) + 1;
    counts.set(machineId, count);
    if (count <= LIMITS.reportsPerMinute) return;
    throw this.reports.refusal(`A machine may send ${LIMITS.reportsPerMinute} reports a minute. Report less often.`);
  }

  /** One statement for the whole fleet. A later time that is stored stands, unless it is in the future. */
  private async storeLastHeard(): Promise<void> {
    const heard = JSON.stringify(this.directory.all().map(({ id, lastHeardAt }) => ({ id, at: lastHeardAt })));
    await this.database.$executeRaw`
      UPDATE public."Machine" AS machine SET "lastHeardAt" = heard.at
      FROM jsonb_to_recordset(${heard}::jsonb) AS heard(id text, at timestamptz)
      WHERE machine.id = heard.id AND heard.at IS NOT NULL
        AND (machine."lastHeardAt" BETWEEN heard.at AND ${this.clock.now()}) IS NOT TRUE`;
  }
}
