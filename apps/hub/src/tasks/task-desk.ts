import { Injectable } from '@nestjs/common';
import { BookingDesk } from '../hires/booking-desk.js';
import { Agents } from '../machines/agents.gateway.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Clock } from '../platform/clock.js';
import { Signals } from '../platform/signals.js';
import { SettingsService } from '../settings/settings.service.js';
import { Subscribers } from '../sockets/subscribers.js';
import { Wakes } from '../wakes/wakes.service.js';
import { TaskChange } from './task-change.js';
import { PLACES_OPENED, TASK_NEWS } from './task-signals.js';

/** Every change to a task goes through here. The booking lock puts them in one order, across all hubs. */
@Injectable()
export class TaskDesk {
  constructor(
    private readonly bookingDesk: BookingDesk,
    private readonly machines: MachineDirectory,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
    private readonly agents: Agents,
    private readonly subscribers: Subscribers,
    private readonly signals: Signals,
    private readonly wakes: Wakes,
  ) {}

  async change<Answer>(work: (change: TaskChange) => Promise<Answer>): Promise<Answer> {
    const { change, answer, wakes } = await this.bookingDesk.transact(async (bookings) => {
      const change = new TaskChange(bookings, this.machines, this.settings.current, this.clock.now());
      const answer = await work(change);
      return { change, answer, wakes: await this.wakes.store(change.tx, change.wakes) };
    });
    for (const machineId of change.hinted) this.agents.hint(machineId);
    for (const task of change.changed()) {
      this.subscribers.tellLead(task.lead?.id ?? null, 'task.updated', task);
      this.signals.emit(TASK_NEWS, { taskId: task.id, changed: true });
    }
    this.wakes.deliver(wakes);
    if (change.placesOpened) this.signals.emit(PLACES_OPENED, null);
    return answer;
  }
}
