import { randomUUID } from 'node:crypto';
import { type SlotAnswer, type SlotRequest, slotRequestSchema } from '@leeway/protocol';
import { counted, HELD_WORDS } from '@leeway/scheduler';
import { Injectable } from '@nestjs/common';
import { LocalServer } from '../local/local-server.js';
import { MachineService } from '../machine/machine.service.js';
import { Clock } from '../platform/clock.js';
import { BoundedWaits } from './bounded-waits.js';

/** Admits managed commands by the pace's slots. A slot is free again once all who hold it have hung up. */
@Injectable()
export class CommandSlots {
  private readonly usersBySlot = new Map<string, number>();
  private readonly waits: BoundedWaits;

  constructor(
    local: LocalServer,
    clock: Clock,
    private readonly machine: MachineService,
  ) {
    this.waits = new BoundedWaits(clock, () => this.usersBySlot.size < machine.room().commandSlots);
    machine.onChange(() => this.waits.admit());
    local.lease('POST /commands', ({ body, gone }) => this.acquire(slotRequestSchema.parse(body), gone));
  }

  async acquire({ inside, held, waitSeconds }: SlotRequest, gone: AbortSignal): Promise<SlotAnswer> {
    if (held !== undefined && !gone.aborted) return { slot: this.hold(held, gone) };
    // A command that queued behind the command it runs inside would wait for ever.
    const shares = inside !== undefined && this.usersBySlot.has(inside) && !gone.aborted;
    const slot = shares
      ? this.hold(inside, gone)
      : await this.waits.wait(waitSeconds, gone, () => this.hold(randomUUID(), gone));
    return slot === null ? { slot, words: this.whyNoSlot() } : { slot };
  }

  private hold(slot: string, gone: AbortSignal): string {
    gone.addEventListener('abort', () => this.countUser(slot, -1));
    this.countUser(slot, 1);
    return slot;
  }

  private countUser(slot: string, change: 1 | -1): void {
    const users = (this.usersBySlot.get(slot) ?? 0) + change;
    if (users > 0) this.usersBySlot.set(slot, users);
    else this.usersBySlot.delete(slot);
    this.machine.setCommandsRunning(this.usersBySlot.size);
  }

  private whyNoSlot(): string {
    const { heldBy } = this.machine.room();
    const running = `Waiting for the processor: ${counted(this.usersBySlot.size, 'command')} running`;
    return heldBy ? HELD_WORDS[heldBy] : running;
  }
}
