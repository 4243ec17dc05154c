import { Database, type Prisma } from '@leeway/database';
import { type Machine, SECOND_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { Agents } from '../machines/agents.gateway.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { NO_BACKLOG } from '../placement/outlook.js';
import { Clock } from '../platform/clock.js';
import { KeptLine } from './kept-line.js';
import { placeAgain } from './placing.js';
import { rebalance, WAITS_FOR_ITS_MACHINE } from './rebalancing.js';
import { backlogsIn, type TaskChange } from './task-change.js';
import { TaskDesk } from './task-desk.js';
import { OPEN, type TaskRow, UNFINISHED } from './task-row.js';

/** A transaction's worth, so that a long line never holds up a submission. */
const TASKS_AT_ONCE = 50;
/** Agents come back within this of a hub's start, and a dropped connection within a few seconds. */
const RECONNECT_GRACE_MS = 10 * SECOND_MS;
const HINT_ANSWERED_WITHIN_MS = 2 * SECOND_MS;

/** One pass over the tasks whose place may no longer be the right one. */
@Injectable()
export class TaskReview {
  private readonly startedAtMs: number;

  constructor(
    private readonly database: Database,
    private readonly desk: TaskDesk,
    private readonly machines: MachineDirectory,
    private readonly agents: Agents,
    private readonly accounts: AccountLedger,
    private readonly clock: Clock,
  ) {
    this.startedAtMs = clock.nowMs();
  }

  async run(): Promise<void> {
    await this.placeKept();
    await this.rebalanceOffered();
    await this.repeatHints();
  }

  private async placeKept(): Promise<void> {
    const line = await KeptLine.read(this.database);
    for (let ids = line.take(TASKS_AT_ONCE); ids.length > 0; ids = line.take(TASKS_AT_ONCE)) {
      await this.each(ids, { status: 'queued', attemptId: null }, async (change, task) => {
        if (!line.mayMove(task.id)) return;
        const { revision } = task;
        await placeAgain(change, task);
        if (task.revision === revision) line.stays(task.id);
      });
    }
  }

  /** A hub may have died between a commit and its hint. */
  private async repeatHints(): Promise<void> {
    const offeredAt = { lt: new Date(this.clock.nowMs() - HINT_ANSWERED_WITHIN_MS) };
    const unanswered: Prisma.AttemptWhereInput[] = [
      { state: 'offered', offeredAt },
      { wanted: 'stop' },
      { state: 'queued', wanted: 'withdraw' },
    ];
    const groups = await this.database.attempt.groupBy({ by: 'machineId', where: { ...OPEN, OR: unanswered } });
    for (const { machineId } of groups) this.agents.hint(machineId);
  }

  private async rebalanceOffered(): Promise<void> {
    const backlogs = await backlogsIn(this.database);
    if (backlogs.size === 0) return;
    await this.accounts.fresh();
    const holding = [...backlogs.keys()].flatMap((id) => this.machines.get(id) ?? []);
    const idsOf = (test: (machine: Machine) => boolean): string[] => holding.filter(test).map(({ id }) => id);
    const unheard = idsOf((machine) => !machine.connected && this.unheardForMs(machine) >= RECONNECT_GRACE_MS);
    const connected = { in: idsOf((machine) => machine.connected) };
    const setAside = this.accounts.all().filter(({ hold, benches }) => hold !== null || benches.length > 0);

    const hasRoom = ({ id, connected, draining, capacity }: Machine): boolean =>
      connected && !draining && (capacity?.atOnce ?? 0) > (backlogs.get(id) ?? NO_BACKLOG).attempts;
    const returning = { ...OPEN, startedAt: null, wanted: 'withdraw' as const, machineId: connected };
    const mayMove =
      this.machines.all().some(hasRoom) && (await this.database.attempt.count({ where: returning })) === 0;

    const queued: Prisma.TaskWhereInput[] = [
      { machineId: { in: idsOf(({ draining }) => draining) } },
      ...setAside.map(({ id }) => ({ accountChoice: { path: ['accountId'], equals: id } })),
      ...['machine', ...(mayMove ? WAITS_FOR_ITS_MACHINE : [])].map((reason) => ({
        waiting: { path: ['reason'], equals: reason },
      })),
    ];
    const suspects: Prisma.TaskWhereInput[] = [
      { machineId: { in: [...unheard, ...idsOf(({ status }) => status === 'revoked')] } },
      { status: 'queued', machineId: connected, OR: queued },
    ];
    const circumstances = {
      isHeld: (id: string) => Boolean(this.accounts.get(id)?.hold),
      unheardForMs: (machine: Machine) => this.unheardForMs(machine),
      mayMove,
    };
    const where = { ...UNFINISHED, attemptId: { not: null }, OR: suspects };
    const found = await this.database.task.findMany({ where, select: { id: true }, orderBy: { sequence: 'asc' } });
    for (let from = 0; from < found.length; from += TASKS_AT_ONCE) {
      const ids = found.slice(from, from + TASKS_AT_ONCE).map(({ id }) => id);
      await this.each(ids, where, (change, task) => rebalance(change, task, circumstances));
    }
  }

  /** The hub's own time away is not held against a machine. */
  private unheardForMs({ lastHeardAt }: Machine): number {
    return this.clock.nowMs() - Math.max(this.startedAtMs, lastHeardAt === null ? 0 : Date.parse(lastHeardAt));
  }

  /** In one transaction, on those that still match. */
  private each(
    ids: string[],
    where: Prisma.TaskWhereInput,
    act: (change: TaskChange, task: TaskRow) => Promise<void>,
  ): Promise<void> {
    return this.desk.change(async (change) => {
      for (const task of await change.find({ ...where, id: { in: ids } })) await act(change, task);
    });
  }
}
