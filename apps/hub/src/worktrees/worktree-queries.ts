import { Database } from '@leeway/database';
import { LIMITS, type WorktreeTasks } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Artifacts } from '../artifacts/artifacts.service.js';
import { Refusal } from '../platform/refusal.js';
import { noSuchTask, visibleTo } from '../tasks/own-task.js';
import { asTaskRow, TASK_ROW } from '../lifecycle/task-row.js';
import { presentTask } from '../lifecycle/task-view.js';
import { type WorktreeRow, worktreeRows } from './worktree-rows.js';
import { lastReport } from './worktree-view.js';

@Injectable()
export class WorktreeQueries {
  constructor(
    private readonly database: Database,
    private readonly artifacts: Artifacts,
  ) {}

  /** Empty for a task that changed nothing. */
  async patch(id: string, caller: Caller): Promise<Buffer> {
    const report = lastReport(await this.worktreeTask(id, caller));
    if (report?.changes?.patch) return this.artifacts.read(report.changes.patch.id);
    if (report?.stranded && report.changes?.fileCount !== 0)
      throw new Refusal('not_found', `${id}: ${report.stranded}`);
    return Buffer.alloc(0);
  }

  async sharing(id: string, caller: Caller): Promise<WorktreeTasks> {
    const { worktreeId } = await this.worktreeTask(id, caller);
    const rows = await this.database.task.findMany({
      ...TASK_ROW,
      where: { worktreeId, ...visibleTo(caller) },
      orderBy: { sequence: 'desc' },
      take: LIMITS.pageSize,
    });
    return { tasks: rows.map(asTaskRow).map(presentTask) };
  }

  private async worktreeTask(id: string, caller: Caller): Promise<WorktreeRow> {
    const [task] = await worktreeRows(this.database, { id, ...visibleTo(caller) });
    if (!task) throw noSuchTask(id);
    if (task.worktreeId !== null) return task;
    throw new Refusal(
      'not_found',
      `No changes are kept for ${id}: they are only for a task that is run with --worktree.`,
    );
  }
}
