import { fencesOf } from '@leeway/allocation';
import { Database } from '@leeway/database';
import { type Assignment, LIMITS, type Orders } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { lostEvent } from '../lifecycle/endings.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import type { TaskLookup } from '../lifecycle/live-tasks.js';
import type { AttemptRow } from '../lifecycle/task-row.js';
import { advanceLine } from '../line/advance.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { JOURNAL_REPLACED } from '../machines/machine-signals.js';
import { Clock } from '../platform/clock.js';
import { Signals } from '../platform/signals.js';
import { SettingsService } from '../settings/settings.service.js';
import { assignmentOf } from './assignment.js';
import { mayPlan, withFences } from './fenced-orders.js';
import { type OpenAttempt, openAttemptsOn } from './open-attempts.js';
import { worktreeOrderOf } from './worktree-order.js';

const ASSIGNMENTS_READ = 10 * LIMITS.batchParts;
/** Leaves room in a message for the lists of ids. */
const ASSIGNMENT_BYTES = 0.8 * LIMITS.bodyBytes;

type Unsent = OpenAttempt & Pick<Assignment, 'after'>;

interface Difference extends Pick<Orders, 'stop' | 'withdraw' | 'parents'> {
  unsent: Unsent[];
  /** The machine's list no longer has these, or has them again. */
  inDoubt: OpenAttempt[];
}

/** Compares what the hub wants of a machine with what the machine has. */
@Injectable()
export class OrdersService {
  constructor(
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
    private readonly accounts: AccountLedger,
    private readonly machines: MachineDirectory,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
    signals: Signals,
  ) {
    signals.on(JOURNAL_REPLACED, ({ machineId }) => this.giveUpOffers(machineId));
  }

  async for(machineId: string, known: ReadonlySet<string>): Promise<Orders> {
    const { unsent, inDoubt, ...lists } = await this.lifecycle.read((tasks) => compare(machineId, known, tasks));
    if (inDoubt.length > 0) await this.doubt(inDoubt, known);
    const assignments = unsent.length > 0 ? await this.assignments(unsent) : [];
    return {
      ...lists,
      assignments,
      more: assignments.length > 0 && assignments.length < unsent.length,
      plannerEnabled:
        this.settings.current.planner.enabled && mayPlan(assignments, this.machines.get(machineId)?.offer),
    };
  }

  private async assignments(unsent: Unsent[]): Promise<Assignment[]> {
    const some = unsent.slice(0, ASSIGNMENTS_READ);
    const rows = await this.database.task.findMany({
      where: { id: { in: some.map(({ task }) => task.id) } },
      select: { id: true, prompt: true, command: true },
    });
    const assignments: Assignment[] = [];
    for (const { task, attempt, after } of some) {
      const work = rows.find(({ id }) => id === task.id);
      const worktreeOrder = await worktreeOrderOf(this.database, task);
      if (work)
        assignments.push({ ...assignmentOf({ ...task, ...work }, attempt, after, this.clock.nowMs()), worktreeOrder });
    }
    const fences = fencesOf(this.accounts.all());
    return oneMessageOf(
      assignments.map((assignment) => withFences(assignment, fences)),
      unsent.length,
    );
  }

  /** An attempt is offered to one journal alone. */
  private giveUpOffers(machineId: string): Promise<void> {
    return this.lifecycle.change((change) => {
      for (const { task, attempt } of openAttemptsOn(machineId, change.tasks)) {
        if (attempt.state === 'offered') change.apply(task, lostEvent(attempt));
      }
    });
  }

  private doubt(inDoubt: OpenAttempt[], known: ReadonlySet<string>): Promise<void> {
    return this.lifecycle.change((change) => {
      for (const { task, attempt } of inDoubt) {
        // It may have ended since it was read, and then it has left memory.
        const live = change.tasks.get(task.id);
        if (live) change.apply(live, { type: 'listed', attemptId: attempt.id, missing: !known.has(attempt.id) });
      }
      advanceLine(change);
    });
  }
}

function compare(machineId: string, known: ReadonlySet<string>, tasks: TaskLookup): Difference {
  const open = openAttemptsOn(machineId, tasks);
  const those = (test: (attempt: AttemptRow) => boolean): OpenAttempt[] => open.filter(({ attempt }) => test(attempt));
  // A machine that has forgotten an attempt would answer that it never started, which nobody knows.
  const ordered = (order: AttemptRow['wanted']): string[] =>
    those(({ id, state, wanted }) => wanted === order && (state === 'offered' || known.has(id))).map(
      ({ attempt }) => attempt.id,
    );
  return {
    unsent: those(({ id, state, wanted }) => state === 'offered' && wanted === 'run' && !known.has(id)).map((each) => ({
      ...each,
      after: tasks.unfinished(each.task.after).map(({ id, title }) => ({ taskId: id, title })),
    })),
    inDoubt: those(({ id, state, doubted }) => (known.has(id) ? doubted : state !== 'offered')),
    stop: ordered('stop'),
    withdraw: ordered('withdraw'),
    parents: those(({ id, taskId }) => known.has(id) && tasks.by('parent', taskId).length > 0).map(
      ({ task }) => task.id,
    ),
  };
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
