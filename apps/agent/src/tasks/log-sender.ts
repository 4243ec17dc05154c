import { HubRefusal } from '@leeway/client';
import { Injectable } from '@nestjs/common';
import { readLogSlice } from '../runners/attempt-log.js';
import { RunFolders } from '../runners/run-folders.js';
import { Uplink } from '../uplink/uplink.js';

/** The hub will never take this log. Any other refusal is worth trying again. */
const FINAL_REFUSALS = ['not_found', 'forbidden', 'too_large', 'invalid_request', 'task_ended'];

/** Sends logs a slice at a time, going on from wherever the hub says that its copy ends. */
@Injectable()
export class LogSender {
  private readonly offsets = new Map<string, number>();

  constructor(
    private readonly uplink: Uplink,
    private readonly folders: RunFolders,
  ) {
    // A hub that has restarted may hold less than it did, or the first answer will say how much more.
    uplink.onConnect(() => this.offsets.clear());
  }

  /** False if there was nothing to send. */
  async sendSlice(attemptId: string): Promise<boolean> {
    const offset = this.offsets.get(attemptId) ?? 0;
    const text = readLogSlice(this.folders.of(attemptId).file('log'), offset);
    if (text === '') return false;
    const { nextOffset } = await this.uplink.ask('attempt.log', { attemptId, offset, text }).catch((error: unknown) => {
      if (error instanceof HubRefusal && FINAL_REFUSALS.includes(error.problem.code)) return { nextOffset: offset };
      throw error;
    });
    this.offsets.set(attemptId, nextOffset === offset ? Infinity : nextOffset);
    return true;
  }

  async sendRest(attemptId: string): Promise<void> {
    while (await this.sendSlice(attemptId));
  }

  forget(attemptId: string): void {
    this.offsets.delete(attemptId);
  }
}
