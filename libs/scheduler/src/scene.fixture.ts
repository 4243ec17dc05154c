import type { Estimate, Resource, Weight } from '@leeway/protocol';
import { ProviderPace } from './pace/provider-pace.js';
import { queuedTask } from './queued-task.js';
import { WEIGHTS } from './tuning.js';
import type { MachineState, Provider, QueuedTask, Sample, ScheduleInput, WorkingTask } from './types.js';

export const NOW = Date.parse('2027-01-04T09:00:00Z');
export const GIB = 1024;
export const seconds = (count: number) => count * 1000;
export const minutes = (count: number) => count * 60_000;
export const inMinutes = (count: number) => new Date(NOW + minutes(count)).toISOString();

export const CLAUDE: Provider = { id: 'claude-work', name: 'Claude', kind: 'program' };
export const CODEX: Provider = { id: 'codex-work', name: 'Codex', kind: 'program' };
export const REMOTE: Provider = { id: 'remote', name: 'OpenRouter', kind: 'remote' };
export const OLLAMA: Provider = { id: 'ollama', name: 'Ollama', kind: 'local' };

export function estimate(weight: Weight, uses: Resource[] = ['model'], touches: string[] = []): Estimate {
  return { weight, uses, minutes: WEIGHTS[weight].minutes, touches, by: 'rules' };
}

export const LOOKUP = { estimate: estimate('light', ['network']), provider: REMOTE };
export const HEAVY = { estimate: estimate('heavy', ['cpu']) };
export const changing = (...touches: string[]) => ({ estimate: estimate('medium', ['model'], touches) });
export const after = (...ids: string[]) => ({ after: ids.map((taskId) => ({ taskId, title: taskId })) });

export function sample(changes: Partial<Sample> = {}): Sample {
  return {
    takenAtMs: NOW,
    processors: 8,
    load: 0.1,
    memoryMiB: 16 * GIB,
    availableMiB: 12 * GIB,
    stallPercent: 0,
    ...changes,
  };
}

const ordinary = (id: string) => ({
  id,
  title: id,
  leadId: 'A',
  folder: '/repo',
  estimate: estimate('medium'),
  provider: CLAUDE,
});
let sequence = 0;

/** Each is younger than the one made before it. */
export function queued(id: string, changes: Partial<QueuedTask> = {}): QueuedTask {
  const task = {
    ...ordinary(id),
    batchId: id,
    sequence: sequence++,
    queuedAtMs: NOW,
    after: [],
    parentTaskId: null,
    priority: 'normal',
    ...changes,
  };
  return queuedTask(task, task);
}

/** Started long enough ago to be in the reading. */
export function working(id: string, changes: Partial<WorkingTask> = {}): WorkingTask {
  return { ...ordinary(id), startedAtMs: NOW - minutes(1), waitsForChildren: false, ...changes };
}

export function several<Task>(
  count: number,
  prefix: string,
  make: (id: string, changes: object) => Task,
  changes = {},
) {
  return Array.from({ length: count }, (_, index) => make(`${prefix}${index + 1}`, changes));
}

type Scene = Partial<Omit<ScheduleInput, 'machine'> & Omit<MachineState, 'sample'> & Sample>;

export function scene(given: Scene): ScheduleInput {
  const { nowMs = NOW, queued = [], working = [], providers = new ProviderPace(), tight = false, ...machine } = given;
  const { heldBy = null, commands = 0, ceiling, allowsPlanned, ...vitals } = machine;
  const planned = allowsPlanned ?? [null, 'cpu', 'easing'].includes(heldBy);
  return {
    nowMs,
    queued,
    working,
    providers,
    tight,
    machine: { sample: sample(vitals), heldBy, commands, ceiling, allowsPlanned: planned },
  };
}
