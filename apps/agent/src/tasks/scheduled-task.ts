import type { Config } from '@leeway/home/config';
import { type Assignment, HARNESSES, type Work } from '@leeway/protocol';
import type { Provider, ScheduledTask } from '@leeway/scheduler';
import type { TaskMeter } from '../machine/task-meter.js';
import { realFolder } from '../platform/allowed-folders.js';

export function providerOf(work: Work, config: Config): Provider | null {
  if (work.kind === 'command') return null;
  if (work.kind === 'harness') return { id: work.accountId, name: HARNESSES[work.harness].title, kind: 'program' };
  return { id: work.endpoint, name: work.endpoint, kind: config.endpoints[work.endpoint]?.local ? 'local' : 'remote' };
}

/** Describes assignments to the scheduler. Make one for each pass: it resolves each folder's links only once. */
export function describer(config: Config, meter: TaskMeter): (assignment: Assignment) => ScheduledTask {
  const realFolders = new Map<string, string>();
  return (assignment) => {
    const { cwd } = assignment;
    const folder = realFolders.get(cwd) ?? realFolder(cwd) ?? cwd;
    realFolders.set(cwd, folder);
    return {
      id: assignment.taskId,
      title: assignment.title,
      leadId: assignment.lead?.id ?? null,
      folder: assignment.worktree ? null : folder,
      estimate: assignment.estimate,
      provider: providerOf(assignment.work, config),
      rememberedPeak: meter.rememberedPeak(assignment),
    };
  };
}
