import { Database } from '@leeway/database';
import type { Orders, Recount } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import { LINE_MAY_MOVE } from '../lifecycle/task-signals.js';
import { noteLostLog } from '../logs/task-logs.js';
import { Agents } from '../machines/agents.gateway.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Clock } from '../platform/clock.js';
import { Signals } from '../platform/signals.js';
import { adopt } from './adoption.js';
import { correctionOf, eventOf } from './attempt-reports.js';
import { openAttemptsOn } from './open-attempts.js';

/** After a restore, learns from each machine what it ran since the backup, before giving it any order. */
@Injectable()
export class Recounts {
  constructor(
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
    private readonly machines: MachineDirectory,
    private readonly agents: Agents,
    private readonly signals: Signals,
    private readonly clock: Clock,
  ) {}

  /** Null unless the machine must recount first. */
  async ordersInstead(machineId: string): Promise<Orders | null> {
    const recountSince = this.machines.stateOf(machineId)?.recountSince;
    if (!recountSince) return null;
    // The first release's agent cannot recount.
    if (this.agents.isOfFirstRelease(machineId)) return this.finish(machineId).then(() => null);
    const open = await this.lifecycle.read((tasks) => openAttemptsOn(machineId, tasks));
    const restored = {
      backupAgeMs: Math.max(0, this.clock.nowMs() - Date.parse(recountSince)),
      attemptIds: open.map(({ attempt }) => attempt.id),
    };
    return { assignments: [], more: false, stop: [], withdraw: [], parents: [], plannerEnabled: false, restored };
  }

  /** A page may come twice. Answers with the attempts that are under way and have no place here. */
  async take(machineId: string, { sentAt, attempts, isLast }: Recount): Promise<{ stop: string[] }> {
    const machine = this.machines.get(machineId);
    if (!machine?.owesRecount) return { stop: [] };
    const onHubClock = correctionOf(sentAt, this.clock.nowMs());
    const stop = await this.lifecycle.change(async (change) => {
      const open = new Map(openAttemptsOn(machineId, change.tasks).map(({ task, attempt }) => [attempt.id, task]));
      const id = { in: attempts.map(({ state }) => state.attemptId) };
      const known = new Set(
        (await change.tx.attempt.findMany({ where: { id }, select: { id: true } })).map(({ id }) => id),
      );
      const [unwanted, withoutLog] = [new Set<string>(), new Set<string>()];
      for (const recounted of attempts) {
        const { state } = recounted;
        const task = known.has(state.attemptId) ? open.get(state.attemptId) : await adopt(change, machine, recounted);
        if (task) change.apply(task, eventOf(state, onHubClock));
        if (!task && state.state !== 'ended') unwanted.add(state.attemptId);
        if (task && state.state === 'ended' && state.startedAt) withoutLog.add(task.id);
      }
      await change.write();
      for (const taskId of withoutLog) await noteLostLog(change.tx, taskId);
      return [...unwanted];
    });
    if (isLast) await this.finish(machineId);
    return { stop };
  }

  private async finish(id: string): Promise<void> {
    await this.database.machine.update({ where: { id }, data: { recountSince: null } });
    this.machines.change(id, { recountSince: null });
    this.agents.hint(id);
    this.signals.emit(LINE_MAY_MOVE, null);
  }
}
