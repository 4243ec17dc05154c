import type { Profile } from '@leeway/harness';
import type { Assignment, Outcome } from '@leeway/protocol';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { AccountsService, switchedWords } from '../accounts/accounts.service.js';
import { ended } from '../journal/ended.js';
import type { Ended, Queued } from '../journal/entry.js';
import { Journal } from '../journal/journal.js';
import { Planner } from '../planner/planner.js';
import { Clock } from '../platform/clock.js';
import { Log } from '../platform/log.js';
import { MachineConfig } from '../platform/machine-config.js';
import { refusalOf } from '../runners/refusal.js';
import { WorktreeRecords } from '../workspaces/worktree-records.js';

/** Everything that happens to an attempt before it starts. */
@Injectable()
export class Queue implements OnModuleDestroy {
  private closed = false;

  constructor(
    private readonly journal: Journal,
    private readonly planner: Planner,
    private readonly config: MachineConfig,
    private readonly worktrees: WorktreeRecords,
    private readonly clock: Clock,
    private readonly log: Log,
    private readonly accounts: AccountsService,
  ) {
    accounts.onSwitch((profile) => this.giveBackFrom(profile));
    journal.onChange((entry) => {
      if (entry.state === 'ended') this.learnFrom(entry);
    });
  }

  add(assignment: Assignment): void {
    const queuedAtMs = this.clock.now() - assignment.waitedMs;
    const entry: Queued = { state: 'queued', attemptId: assignment.attemptId, assignment, queuedAtMs, follows: [] };
    if (this.refuse(entry)) return;
    const switched = this.accounts.switchedProfileOf(assignment.work);
    if (switched) this.giveBack(entry, switched);
    else this.journal.putLater(entry);
  }

  /** Ends it if this machine's config forbids it, and says whether it did. */
  refuse(entry: Queued): boolean {
    const reason = refusalOf(entry.assignment, this.config.current, this.worktrees);
    if (reason) this.end(entry, { kind: 'refused', reason });
    return reason !== null;
  }

  end(entry: Queued, outcome: Outcome): void {
    this.journal.put(ended(entry, outcome, this.clock.now()));
  }

  /** A success frees what comes after it, and an account that ran out or is set aside gives back what waited for it. */
  learnFrom(end: Ended): void {
    if (!['done', 'limit', 'signed-out'].includes(end.outcome.kind) && end.outcome.setAside !== 'profile') return;
    for (const entry of this.journal.inState('queued')) {
      const { assignment } = entry;
      const after = assignment.after.filter(({ taskId }) => taskId !== end.taskId);
      if (end.outcome.kind !== 'done') {
        if (sharesFate(assignment, end)) this.end(entry, { kind: 'withdrawn', reason: end.outcome.reason });
      } else if (after.length < assignment.after.length) {
        this.journal.put({ ...entry, assignment: { ...assignment, after } });
      }
    }
  }

  /** Asks about each batch, and waits for nothing: what still waits when the answer lands is weighed again. */
  plan(arrivals: Assignment[], enabled: boolean): void {
    const unplanned = arrivals.filter(
      ({ attemptId, handOn, estimate }) =>
        !handOn && estimate.by !== 'planner' && this.journal.get(attemptId)?.state === 'queued',
    );
    for (const batchId of new Set(unplanned.map((part) => part.batchId))) {
      const parts = unplanned.filter((part) => part.batchId === batchId);
      this.log.failuresOf('Planning', this.planBatch(parts, enabled));
    }
  }

  onModuleDestroy(): void {
    this.closed = true;
  }

  /** The hub chose an account for these, which is no longer the one that would pay. */
  private giveBackFrom(profile: Profile): void {
    for (const entry of this.journal.inState('queued')) {
      const { work } = entry.assignment;
      const isOnIt = work.kind === 'harness' && work.harness === profile.harness && work.profileLabel === profile.label;
      if (isOnIt) this.giveBack(entry, profile);
    }
  }

  private giveBack(entry: Queued, switched: Profile): void {
    this.end(entry, { kind: 'withdrawn', reason: switchedWords(switched) });
  }

  private async planBatch(parts: Assignment[], enabled: boolean): Promise<void> {
    for (const { taskId, estimate, after } of (await this.planner.planWork(parts, enabled)) ?? []) {
      const entry = this.journal.get(parts.find((part) => part.taskId === taskId)?.attemptId ?? '');
      if (this.closed || !entry || entry.state === 'ended') continue;
      const assignment = { ...entry.assignment, estimate };
      this.journal.put(entry.state === 'queued' ? { ...entry, assignment, follows: after } : { ...entry, assignment });
    }
  }
}

function sharesFate({ work }: Assignment, { accountId, outcome }: Ended): boolean {
  if (work.kind !== 'harness' || work.accountId !== accountId) return false;
  const usedUp = outcome.limit?.model?.toLowerCase();
  // Work that names no model may well run on the one that is used up.
  return !usedUp || !work.model || work.model.toLowerCase().includes(usedUp);
}
