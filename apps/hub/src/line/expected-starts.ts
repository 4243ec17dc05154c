import { sum } from '@leeway/allocation';
import { type Machine, MINUTE_MS, type Waiting } from '@leeway/protocol';
import { takingTurns } from '@leeway/scheduler';
import { countOlder } from '../lifecycle/live-tasks.js';
import { isInLine, type TaskRow } from '../lifecycle/task-row.js';
import { placesOn } from '../placement/room.js';
import { siteOn } from '../placement/sites.js';
import { needOf } from '../placement/task-need.js';
import { MachineQueue } from './lookahead.js';
import { chained, type LineView, needContext, turnOf, workingIn } from './snapshot.js';

/** Every queued task as it should start: on machines, in the line for a place, kept by something else, and not yet due. */
export function queuedInOrder({ tasks }: Pick<LineView, 'tasks'>): TaskRow[] {
  const queued = tasks.all().filter(({ status }) => status === 'queued');
  const onMachines = queued.filter((task) => !isInLine(task));
  const inLine = (test: (reason?: Waiting['reason']) => boolean): TaskRow[] =>
    takingTurns(
      queued.filter((task) => isInLine(task) && test(task.waiting?.reason)),
      turnOf,
      workingIn(tasks),
    );
  const runningFor = (leadId: string | null): number =>
    tasks.by('working', leadId ?? '').filter(({ status }) => status === 'running').length;
  return [
    ...takingTurns(onMachines, turnOf, runningFor),
    ...inLine((reason) => reason === 'room'),
    ...inLine((reason) => reason !== 'room' && reason !== 'time'),
    ...inLine((reason) => reason === 'time').sort((one, other) => Number(one.notBefore) - Number(other.notBefore)),
  ];
}

/** Guesses when tasks that wait in the line for a place will start. Make one for each look at the line. */
export class ExpectedStarts {
  private readonly machines = new Map<string, Set<Machine>>();
  private readonly lanes: (readonly TaskRow[])[];

  constructor(private readonly view: LineView) {
    const { tasks } = view;
    this.lanes = tasks
      .keys('lane')
      .map((lane) => tasks.by('lane', lane))
      .filter(([first]) => first?.waiting?.reason === 'room');
  }

  /** The work that is on its machines and ahead of it in the line, shared among their places. */
  for(task: TaskRow, waiting: Waiting): Waiting {
    if (waiting.reason !== 'room' || !isInLine(task)) return waiting;
    const machines = [...this.machinesFor(task)];
    if (machines.length === 0) return waiting;
    const places = sum(machines.map(placesOn));
    const minutes = sum(machines.map((machine) => this.minutesLeftOn(machine))) + this.minutesAhead(task, machines);
    return { ...waiting, expectedAt: new Date(this.view.now.getTime() + (minutes / places) * MINUTE_MS).toISOString() };
  }

  private machinesFor(task: TaskRow): Set<Machine> {
    const key = task.chainId ?? (task.attempts.length > 0 ? task.id : JSON.stringify(task.spec));
    const known = this.machines.get(key);
    if (known) return known;
    const need = needOf(chained(task, this.view), needContext(this.view));
    const able = new Set(this.view.machines.all().filter((machine) => !siteOn(machine, need).objection));
    this.machines.set(key, able);
    return able;
  }

  private minutesLeftOn(machine: Machine): number {
    const { running, nextUp } = new MachineQueue(machine, this.view.tasks);
    const nowMs = this.view.now.getTime();
    return sum(
      [...running, ...nextUp].map(({ attempt: { minutes, startedAt } }) =>
        Math.max(0, minutes - (nowMs - (startedAt?.getTime() ?? nowMs)) / MINUTE_MS),
      ),
    );
  }

  /** Lane by lane, so that it costs the same however long each is. Leads take turns. */
  private minutesAhead(task: TaskRow, machines: Machine[]): number {
    const { urgency, leadId } = turnOf(task);
    const own = { count: 0, minutes: 0 };
    const otherLeads = new Map<string | null, typeof own>();
    let moreUrgent = 0;
    for (const lane of this.lanes) {
      const [first] = lane;
      if (!first || turnOf(first).urgency > urgency) continue;
      const theirs = this.machinesFor(first);
      if (!machines.some((machine) => theirs.has(machine))) continue;
      if (turnOf(first).urgency < urgency) {
        moreUrgent += lane.length * first.estimate.minutes;
        continue;
      }
      const isOwn = first.leadId === leadId;
      const tally = isOwn ? own : (otherLeads.get(first.leadId) ?? { count: 0, minutes: 0 });
      const count = isOwn ? countOlder(lane, task) : lane.length;
      tally.count += count;
      tally.minutes += count * first.estimate.minutes;
      if (!isOwn) otherLeads.set(first.leadId, tally);
    }
    const workingFor = workingIn(this.view.tasks);
    const turns = own.count + workingFor(leadId);
    const shares = [...otherLeads].map(
      ([other, { count, minutes }]) => (minutes / count) * Math.min(count, Math.max(0, turns - workingFor(other))),
    );
    return moreUrgent + own.minutes + sum(shares);
  }
}
