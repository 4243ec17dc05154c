import { harnessOfModel } from '@leeway/allocation';
import { type HireDefaults, MINUTE_MS, type Settings, type Waiting } from '@leeway/protocol';
import { cost } from '@leeway/scheduler';
import type { SeatWant } from '../hires/seat-choices.js';
import { ranOn } from '../lifecycle/effects.js';
import { currentAttempt, runsOf, type TaskRow, type TaskSpec } from '../lifecycle/task-row.js';
import type { Need, Requirements } from './need.js';
import { editingRun, isCarried, needsWorktreeOrder, travels } from './whereabouts.js';

/** Long enough for the machine to have read the profile again. */
const SIGNED_OUT_MS = 5 * MINUTE_MS;

/** A task, with the other unfinished tasks that `after` joins it to. */
export interface Chained {
  task: TaskRow;
  chain: readonly TaskRow[];
}

export interface NeedContext {
  nowMs: number;
  settings: Settings;
  nameOf(machineId: string): string;
}

export function waitsForProvider(waiting: Waiting | null): boolean {
  return waiting?.reason === 'provider' || waiting?.reason === 'provider-busy';
}

export function needOf({ task, chain }: Chained, context: NeedContext): Need {
  const { spec, attempts } = task;
  const last = attempts.at(-1);
  const refused = attempts.filter(({ outcome }) => outcome === 'refused');
  return {
    ...requirementsOf(spec, context.settings),
    features: needsWorktreeOrder(task) ? [...(spec.features ?? []), 'worktree-changes'] : spec.features,
    home: spec.home,
    begunOn: runsOf(task).at(-1)?.machineId ?? spec.session?.machineId,
    memoryMiB: cost(task.estimate, spec.kind === 'harness' ? 'program' : null).memoryMiB,
    companions: distinctSpecs(chain).map((each) => requirementsOf(each, context.settings)),
    tie: tieOf({ task, chain }, context),
    refusals: Object.fromEntries(refused.map((attempt) => [attempt.machineId, attempt.reason ?? ''])),
    signedOut: attempts.flatMap(({ outcome, endedAt, accountChoice, machineId }) => {
      const retryAtMs = (endedAt?.getTime() ?? 0) + SIGNED_OUT_MS;
      if (outcome !== 'signed-out' || !accountChoice || retryAtMs <= context.nowMs) return [];
      return [{ machineId, accountId: accountChoice.accountId, retryAt: new Date(retryAtMs).toISOString() }];
    }),
    leftFrom: last?.wanted === 'withdraw' && !waitsForProvider(last.waiting) ? last.machineId : undefined,
  };
}

/** A model or a role may name the harness as surely as `harness` does. */
function requirementsOf(spec: TaskSpec, { roles }: Settings): Requirements {
  const { kind, cwd, project, subfolder, endpoint, machineId, features, role = '' } = spec;
  const meantFor = (layer: HireDefaults = {}): Requirements['harness'] => layer.harness ?? harnessOfModel(layer.model);
  const harness = meantFor(spec) ?? (spec.account === undefined ? meantFor(roles[role]) : undefined);
  return { kind, cwd, project, subfolder, endpoint, machineId, features, harness };
}

const specKeys = new WeakMap<TaskSpec, string>();

/** Each once, since a long chain asks the same many times. */
function distinctSpecs(chain: readonly TaskRow[]): TaskSpec[] {
  const keyOf = (spec: TaskSpec): string => {
    if (!specKeys.has(spec)) specKeys.set(spec, JSON.stringify(spec));
    return specKeys.get(spec) ?? '';
  };
  return [...new Map(chain.map(({ spec }) => [keyOf(spec), spec])).values()];
}

export function seatWantOf(task: TaskRow): SeatWant {
  const { harness, account, role, model, parentCwd } = task.spec;
  return { harness, account, role, model, parentCwd, minutes: task.estimate.minutes, canWait: true };
}

/** The machine that has work which the task cannot do without, or else the one that has part of its chain. */
export function tieOf({ task, chain }: Chained, context: Pick<NeedContext, 'nameOf'>): Need['tie'] {
  const tie = (what: string, machineId: string | null | undefined, begun = true): Need['tie'] =>
    machineId ? { machineId, why: `${what} on ${context.nameOf(machineId)}`, begun } : undefined;
  const { worktree, session } = task.spec;
  if (task.chainId === null) {
    if (worktree)
      return isCarried(task) ? undefined : tie('Its worktree is', ranOn(task)?.machineId ?? session?.machineId);
    if (session) return tie('Its session is', ranOn(task)?.machineId ?? session.machineId);
    return tie('Its edits so far are', editingRun(task)?.machineId);
  }

  const members = [task, ...chain];
  const joined = 'The tasks that it is joined to are';
  const machineWith = (tasks: readonly TaskRow[]): string | undefined =>
    tasks.map(currentAttempt).find(Boolean)?.machineId;
  // A machine learns of a prerequisite's end only by running it.
  const withPrerequisite = machineWith(chain.filter(({ id }) => task.after.includes(id)));
  if (members.every(travels)) return tie(joined, withPrerequisite, false);
  const begunOn =
    members.map((each) => ranOn(each)?.machineId).findLast(Boolean) ?? session?.machineId ?? task.chainMachineId;
  return tie(joined, withPrerequisite ?? begunOn ?? machineWith(chain), begunOn !== null);
}
