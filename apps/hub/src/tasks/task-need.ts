import { MINUTE_MS } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { cost } from '@leeway/scheduler';
import type { SeatWant } from '../hires/seat-choices.js';
import type { Need, Requirements } from '../placement/need.js';
import { runsOf, type TaskRow } from './task-row.js';

/** Long enough for the machine to have read the profile again. */
const SIGNED_OUT_MS = 5 * MINUTE_MS;

/** `chain` is the other tasks that `after` joins it to. */
export function needOf(task: TaskRow, chain: readonly TaskRow[], nowMs: number): Need {
  const { kind, cwd, project, harness, endpoint, machineId, home } = task.spec;
  const last = task.attempts.at(-1);
  const begunOn = runsOf(task).at(-1)?.machineId;
  const refused = task.attempts.filter(({ outcome }) => outcome === 'refused');
  return {
    ...{ kind, cwd, project, harness, endpoint, machineId, home, begunOn },
    memoryMiB: cost(task.estimate, kind === 'harness' ? 'program' : null).memoryMiB,
    companions: companionsIn(chain),
    tie: tieOf(task, chain),
    refusals: Object.fromEntries(refused.map((attempt) => [attempt.machineId, attempt.reason ?? ''])),
    signedOut: task.attempts.flatMap(({ outcome, endedAt, accountChoice, machineId }) => {
      const retryAtMs = (endedAt?.getTime() ?? 0) + SIGNED_OUT_MS;
      if (outcome !== 'signed-out' || !accountChoice || retryAtMs <= nowMs) return [];
      return [{ machineId, accountId: accountChoice.accountId, retryAt: new Date(retryAtMs).toISOString() }];
    }),
    leftFrom: last?.wanted === 'withdraw' ? last.machineId : undefined,
  };
}

/** Each set of requirements once, since a long chain asks the same many times. */
function companionsIn(chain: readonly TaskRow[]): Requirements[] {
  const specs = chain.filter(({ status }) => !hasEnded(status)).map(({ spec }) => spec);
  return [...new Map(specs.map((spec) => [JSON.stringify(spec), spec])).values()];
}

export function seatWantOf(task: TaskRow): SeatWant {
  const { harness, account, role, model } = task.spec;
  return { harness, account, role, model, minutes: task.estimate.minutes, canWait: true };
}

/** The machine that a chain has begun on, or else the one that holds part of it. */
export function tieOf(task: TaskRow, chain: readonly TaskRow[]): Need['tie'] {
  const staysPut = chain.length > 0 || task.spec.worktree;
  const members = staysPut ? [task, ...chain] : [];
  const begun = members.flatMap(runsOf).findLast(({ outcome }) => outcome !== 'lost');
  const holder = begun ?? chain.find(({ attemptId }) => attemptId !== null)?.attempts.at(-1);
  if (!holder) return undefined;
  const what = chain.length > 0 ? 'The tasks that it is joined to are' : 'Its worktree is';
  return { machineId: holder.machineId, why: `${what} on ${holder.machineName}`, begun: begun !== undefined };
}
