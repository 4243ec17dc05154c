import { isoTime, WEEK_MS } from '@leeway/allocation';
import {
  accountNameOf,
  type Backlog,
  type BacklogPlan,
  type BacklogPlanRequest,
  type BacklogRequest,
  HOUR_MS,
  type PlannedItem,
} from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Remember } from '../access/remember.js';
import { AccountIndex } from '../accounts/account-index.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import type { TaskRow } from '../lifecycle/task-row.js';
import { narrowingOf } from '../placement/narrowing.js';
import { invalidField } from '../platform/refusal.js';
import { joinBacklog } from './join-backlog.js';
import { endOf, Projection } from './projection.js';

const A_NIGHT_MS = 12 * HOUR_MS;
const LONGEST_PLAN_MS = 2 * WEEK_MS;

@Injectable()
export class Backlogs {
  constructor(private readonly lifecycle: Lifecycle) {}

  /** All of the new items, or none. */
  submit(request: BacklogRequest, caller: Caller, remember: Remember<Backlog>): Promise<Backlog> {
    return this.lifecycle.change(async (change) => {
      const joined = await joinBacklog(change, request, caller);
      const machines = change.machines.all();
      const narrowed = joined.flatMap(
        ({ task, isNew }, index) => (isNew && narrowingOf(task, machines, request.items[index]?.permission)) || [],
      );
      const items = joined.map(({ task, title, isNew }) => {
        const isVisible = caller.leadId === null || caller.leadId === task.leadId;
        return { title, isNew, taskId: isVisible ? task.id : null };
      });
      const added = items.filter(({ isNew }) => isNew).length;
      return remember(change.tx, { name: request.name, added, items, narrowed: [...new Set(narrowed)] });
    });
  }

  /** A submission that is rolled back, and then played forward. */
  async plan({ until, ...request }: BacklogPlanRequest, caller: Caller): Promise<BacklogPlan> {
    const { joined, projection, nowMs } = await this.lifecycle.rehearse(async (change) => {
      const joined = await joinBacklog(change, request, caller);
      const { tasks, machines, settings, now } = change;
      const accounts = AccountIndex.of(change.bookings.accounts);
      const projection = new Projection({ tasks: tasks.all(), accounts, machines, settings });
      return { joined, projection, nowMs: now.getTime() };
    });
    const fresh = joined.filter(({ isNew }) => isNew).map(({ task }) => task);
    const untilMs = until === undefined ? usualEnd(fresh, nowMs) : Date.parse(until);
    if (untilMs < nowMs || untilMs > nowMs + LONGEST_PLAN_MS)
      throw invalidField('until', 'must be within the next 14 days');

    const played = new Map((await projection.play(fresh, nowMs, untilMs)).map((task) => [task.id, task]));
    const items = joined.map(({ task, title, isNew }): PlannedItem => {
      const last = isNew ? played.get(task.id) : undefined;
      return { title, isNew, start: last ? startOf(last) : null, waiting: last?.waiting ?? null };
    });
    const fits = items.every(({ isNew, start }) => !isNew || (start !== null && Date.parse(start.endsAt) <= untilMs));
    return { name: request.name, until: isoTime(untilMs), fits, items };
  }
}

/** A night from when the last may start, or the week in which any quota could expire. */
function usualEnd(tasks: readonly TaskRow[], nowMs: number): number {
  const lastStartMs = Math.max(nowMs, ...tasks.map(({ notBefore }) => notBefore?.getTime() ?? nowMs));
  const lengthMs = tasks.some(({ priority }) => priority === 'spare') ? WEEK_MS : A_NIGHT_MS;
  return Math.min(lastStartMs + lengthMs, nowMs + LONGEST_PLAN_MS);
}

function startOf({ attempts }: TaskRow): PlannedItem['start'] {
  const attempt = attempts.at(-1);
  const endMs = attempt && endOf(attempt);
  if (!attempt?.startedAt || !endMs) return null;
  const account = attempt.accountChoice && accountNameOf(attempt.accountChoice);
  return { at: attempt.startedAt.toISOString(), endsAt: isoTime(endMs), machine: attempt.machineName, account };
}
