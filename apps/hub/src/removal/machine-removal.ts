import { SECOND_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import { currentAttempt } from '../lifecycle/task-row.js';
import { TASK_NEWS } from '../lifecycle/task-signals.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { MachinesService } from '../machines/machines.service.js';
import { openAttemptsOn } from '../orders/open-attempts.js';
import { Signals } from '../platform/signals.js';
import { stopTask } from '../tasks/task-controls.js';

/** Twice what a task is given between being asked to end and being killed. */
const STOPPED_WITHIN_MS = 10 * SECOND_MS;

/** A machine can be told nothing once its token is gone, so its tasks are stopped first. */
@Injectable()
export class MachineRemoval {
  constructor(
    private readonly machines: MachinesService,
    private readonly directory: MachineDirectory,
    private readonly lifecycle: Lifecycle,
    private readonly signals: Signals,
  ) {}

  async remove(idOrName: string): Promise<void> {
    if (await this.machines.hideRemoved(idOrName)) return;
    const { id, name, connected } = this.directory.named(idOrName);
    if (connected) await this.stopTasksOn(id, `${name} was removed`);
    await this.machines.revoke(id);
  }

  private async stopTasksOn(machineId: string, reason: string): Promise<void> {
    await this.machines.change(machineId, { draining: true });
    await this.lifecycle.change((change) => {
      for (const { task, attempt } of openAttemptsOn(machineId, change.tasks)) {
        if (currentAttempt(task) === attempt) stopTask(change, task, reason);
      }
    });
    await this.signals.wait({
      signal: TASK_NEWS,
      concerns: ({ changed }) => changed,
      look: () => this.lifecycle.read((tasks) => openAttemptsOn(machineId, tasks).length),
      isReady: (open) => open === 0,
      waitMs: STOPPED_WITHIN_MS,
    });
  }
}
