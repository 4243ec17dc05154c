import { Database, type Prisma } from '@leeway/database';
import { LIMITS, type Task, type Worktree, type WorktreeTasks } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Artifacts } from '../artifacts/artifacts.service.js';
import { asTaskRow, TASK_ROW } from '../lifecycle/task-row.js';
import { presentTask } from '../lifecycle/task-view.js';
import { Refusal } from '../platform/refusal.js';
import { noSuchTask, visibleTo } from '../tasks/own-task.js';

@Injectable()
export class WorktreeQueries {
  constructor(
    private readonly database: Database,
    private readonly artifacts: Artifacts,
  ) {}

  /** Empty for a task that has changed nothing. */
  async patch(id: string, caller: Caller): Promise<Buffer> {
    const { changes, worktree } = await this.worktreeTask(id, caller);
    if (changes?.patch) return this.artifacts.read(changes.patch.id);
    if (worktree.stranded) throw new Refusal('not_found', `${id}: ${worktree.stranded}`);
    return Buffer.alloc(0);
  }

  async sharing(id: string, caller: Caller): Promise<WorktreeTasks> {
    const { worktree } = await this.worktreeTask(id, caller);
    return { tasks: await this.newest({ worktreeId: worktree.id }, caller) };
  }

  private async worktreeTask(id: string, caller: Caller): Promise<Task & { worktree: Worktree }> {
    const [task] = await this.newest({ id }, caller);
    if (!task) throw noSuchTask(id);
    if (task.worktree) return { ...task, worktree: task.worktree };
    throw new Refusal(
      'not_found',
      `No changes are kept for ${id}: they are only for a task that is run with --worktree.`,
    );
  }

  private async newest(where: Prisma.TaskWhereInput, caller: Caller): Promise<Task[]> {
    const rows = await this.database.task.findMany({
      ...TASK_ROW,
      where: { ...where, ...visibleTo(caller) },
      orderBy: { sequence: 'desc' },
      take: LIMITS.pageSize,
    });
    return rows.map(asTaskRow).map(presentTask);
  }
}
