import { fenceAgainst, fencesOf } from '@leeway/allocation';
import { SECOND_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { workFoldersFinder } from '../hires/work-folders.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import type { TaskChange } from '../lifecycle/task-change.js';
import type { AttemptRow } from '../lifecycle/task-row.js';
import { Clock } from '../platform/clock.js';
import { applySome } from './advance.js';
import { passOverLine } from './pass.js';
import { rebalance } from './rebalancing.js';

const HINT_ANSWERED_WITHIN_MS = 2 * SECOND_MS;

/** Looks at the line, and at the tasks whose place may no longer be the right one. */
@Injectable()
export class LineReview {
  private readonly hubStartedAtMs: number;

  constructor(
    private readonly lifecycle: Lifecycle,
    private readonly accounts: AccountLedger,
    clock: Clock,
  ) {
    this.hubStartedAtMs = clock.nowMs();
  }

  async run(): Promise<void> {
    let hasMore = await this.lifecycle.read((tasks) => tasks.count.inLine > 0 || tasks.keys('machine').length > 0);
    while (hasMore) hasMore = await this.lifecycle.change((change) => this.reviewSome(change));
  }

  private reviewSome(change: TaskChange): boolean {
    const fences = fencesOf(this.accounts.all());
    const lostItsAccount = ({ accountChoice: choice, taskId, machineId, cwd }: AttemptRow): boolean => {
      const machine = change.machines.get(machineId);
      if (!choice || !machine) return false;
      const { accountId, model } = choice;
      if (this.accounts.get(accountId)?.hold || change.bookings.isBenched(accountId, model)) return true;
      const workFolders = workFoldersFinder(fences, change.machines, change.tasks.get(taskId)?.spec.parentCwd);
      return fenceAgainst(fences, accountId, workFolders(machine, cwd)) !== null;
    };

    if (applySome(change, passOverLine(change))) return true;
    change.lineMayMove = false;
    if (applySome(change, rebalance(change, { hubStartedAtMs: this.hubStartedAtMs, lostItsAccount }))) return true;
    repeatHints(change);
    return change.lineMayMove;
  }
}

/** A hub may have died between a commit and its hint. */
function repeatHints({ tasks, hinted, now }: TaskChange): void {
  const isUnanswered = ({ state, wanted, offeredAt }: AttemptRow): boolean =>
    state === 'offered'
      ? now.getTime() - offeredAt.getTime() > HINT_ANSWERED_WITHIN_MS
      : state !== 'ended' && (wanted === 'stop' || (state === 'queued' && wanted === 'withdraw'));
  for (const machineId of tasks.keys('machine')) {
    if (tasks.by('machine', machineId).some(({ attempts }) => attempts.some(isUnanswered))) hinted.add(machineId);
  }
}
