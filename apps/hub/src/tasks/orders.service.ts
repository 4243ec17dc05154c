import { Database } from '@leeway/database';
import { type Assignment, LIMITS, type Orders } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { SettingsService } from '../settings/settings.service.js';
import { assignmentOf, type TaskWithWork } from './assignment.js';
import { endAttempt } from './outcomes.js';
import { TaskDesk } from './task-desk.js';
import { asTaskRow, currentAttempt, OPEN, TASK_ROW, UNFINISHED } from './task-row.js';

const ASSIGNMENTS_READ = 10 * LIMITS.batchParts;
/** Leaves room in a message for the lists of ids. */
const ASSIGNMENT_BYTES = 0.8 * LIMITS.bodyBytes;

/** Compares what the hub wants of a machine with what the machine has. */
@Injectable()
export class OrdersService {
  constructor(
    private readonly database: Database,
    private readonly desk: TaskDesk,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
  ) {}

  async for(machineId: string, known: ReadonlySet<string>): Promise<Orders> {
    const open = await this.database.attempt.findMany({
      where: { ...OPEN, machineId },
      select: { id: true, taskId: true, state: true, wanted: true, doubted: true },
    });
    const idsOf = (test: (attempt: (typeof open)[number]) => boolean): string[] =>
      open.filter(test).map(({ id }) => id);
    const inDoubt = idsOf(({ id, state, doubted }) => (known.has(id) ? doubted : state !== 'offered'));
    if (inDoubt.length > 0) await this.reconcile(inDoubt, known);

    const unsent = idsOf(({ id, state, wanted }) => state === 'offered' && wanted === 'run' && !known.has(id));
    const assignments = unsent.length > 0 ? await this.assignments(unsent) : [];
    const held = open.filter(({ id }) => known.has(id));
    // A machine that has forgotten an attempt would answer that it never started, which nobody knows.
    const ordered = (order: string): string[] =>
      idsOf(({ id, state, wanted }) => wanted === order && (state === 'offered' || known.has(id)));
    return {
      assignments,
      more: assignments.length > 0 && assignments.length < unsent.length,
      stop: ordered('stop'),
      withdraw: ordered('withdraw'),
      parents: held.length > 0 ? await this.parentsAmong(held.map(({ taskId }) => taskId)) : [],
      plannerEnabled: this.settings.current.planner.enabled,
    };
  }

  private async assignments(attemptIds: string[]): Promise<Assignment[]> {
    const rows = await this.database.task.findMany({
      where: { ...UNFINISHED, attemptId: { in: attemptIds } },
      include: TASK_ROW.include,
      omit: { placement: true },
      orderBy: { sequence: 'asc' },
      take: ASSIGNMENTS_READ,
    });
    const tasks = rows.map((row) => asTaskRow(row) as TaskWithWork);
    const unmet = await this.unmet(tasks.flatMap(({ after }) => after));
    const assignments = tasks.flatMap((task) => {
      const attempt = currentAttempt(task);
      const after = unmet.filter(({ taskId }) => task.after.includes(taskId));
      return attempt ? [assignmentOf(task, attempt, after, this.clock.nowMs())] : [];
    });
    return oneMessageOf(assignments, attemptIds.length);
  }

  private async unmet(ids: string[]): Promise<Assignment['after']> {
    if (ids.length === 0) return [];
    const where = { id: { in: ids }, status: { not: 'done' as const } };
    const tasks = await this.database.task.findMany({ where, select: { id: true, title: true } });
    return tasks.map(({ id, title }) => ({ taskId: id, title }));
  }

  private async parentsAmong(taskIds: string[]): Promise<string[]> {
    const groups = await this.database.task.groupBy({
      by: 'parentId',
      where: { ...UNFINISHED, parentId: { in: taskIds } },
    });
    return groups.flatMap(({ parentId }) => parentId ?? []);
  }

  /** A list may be an old one that came late, so the machine is asked again before an attempt is called lost. */
  private reconcile(attemptIds: string[], known: ReadonlySet<string>): Promise<void> {
    return this.desk.change(async (change) => {
      for (const task of await change.find({ attempts: { some: { id: { in: attemptIds } } } })) {
        for (const attempt of task.attempts.filter(({ id, state }) => attemptIds.includes(id) && state !== 'ended')) {
          const isMissing = !known.has(attempt.id);
          if (isMissing && attempt.doubted) {
            await endAttempt(change, task, attempt, {
              kind: 'lost',
              reason: `${attempt.machineName} no longer has any record of it`,
            });
          } else {
            await change.setAttempt(task, attempt, { doubted: isMissing });
            if (isMissing) change.hinted.add(attempt.machineId);
          }
        }
      }
    });
  }
}

/** As many as fit, without splitting a batch that the next message could carry whole. */
function oneMessageOf(assignments: Assignment[], waiting: number): Assignment[] {
  let bytes = 0;
  const fitting = assignments.filter(
    (assignment, index) => (bytes += Buffer.byteLength(JSON.stringify(assignment))) <= ASSIGNMENT_BYTES || index === 0,
  );
  if (fitting.length === waiting) return fitting;
  const whole = fitting.filter(({ batchId }) => batchId !== fitting.at(-1)?.batchId);
  return whole.length > 0 ? whole : fitting;
}
