import { Database } from '@leeway/database';
import { DAY_MS, HOUR_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { OPEN } from '../lifecycle/task-row.js';
import { Clock } from '../platform/clock.js';
import { Jobs } from '../platform/jobs.js';
import { SettingsService } from '../settings/settings.service.js';

/** Small, since a query on the embedded database holds up every other. */
const TASKS_AT_ONCE = 100;

@Injectable()
export class TaskRetention {
  constructor(
    private readonly database: Database,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
    jobs: Jobs,
  ) {
    jobs.every('forget-tasks', HOUR_MS, () => this.forget());
  }

  private async forget(): Promise<void> {
    const { task, logChunk } = this.database;
    const { logDays, taskDays } = this.settings.current.retention;
    const ended = (days: number): { endedAt: { lt: Date } } => ({
      endedAt: { lt: new Date(this.clock.nowMs() - days * DAY_MS) },
    });
    const some = { select: { id: true }, take: TASKS_AT_ONCE };
    await drain(
      () => task.findMany({ ...some, where: { ...ended(logDays), log: { some: {} } } }),
      (ids) => logChunk.deleteMany({ where: { taskId: { in: ids } } }),
    );
    await drain(
      () => task.findMany({ ...some, where: { ...ended(taskDays), attempts: { none: OPEN } } }),
      (ids) => task.deleteMany({ where: { id: { in: ids } } }),
    );
  }
}

async function drain(
  find: () => Promise<{ id: string }[]>,
  remove: (ids: string[]) => Promise<unknown>,
): Promise<void> {
  for (let rows = await find(); rows.length > 0; rows = await find()) await remove(rows.map(({ id }) => id));
}
