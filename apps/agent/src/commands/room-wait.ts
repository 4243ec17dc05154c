import { type RoomAnswer, roomRequestSchema } from '@leeway/protocol';
import { HELD_WORDS } from '@leeway/scheduler';
import { Injectable } from '@nestjs/common';
import { LocalServer } from '../local/local-server.js';
import { MachineService } from '../machine/machine.service.js';
import { Clock } from '../platform/clock.js';
import { BoundedWaits } from './bounded-waits.js';

/** Holds a harness's own shell command by the same `room()` that holds new tasks. */
@Injectable()
export class RoomWait {
  private readonly waits: BoundedWaits;

  constructor(
    local: LocalServer,
    clock: Clock,
    private readonly machine: MachineService,
  ) {
    this.waits = new BoundedWaits(clock, () => machine.room().heldBy === null);
    machine.onChange(() => this.waits.admit());
    local.route('POST /room', ({ body, gone }) => this.wait(roomRequestSchema.parse(body).waitSeconds, gone));
  }

  async wait(seconds: number, gone: AbortSignal): Promise<RoomAnswer> {
    await this.waits.wait(seconds, gone, () => undefined);
    const { heldBy } = this.machine.room();
    return heldBy ? { open: false, words: HELD_WORDS[heldBy] } : { open: true };
  }
}
