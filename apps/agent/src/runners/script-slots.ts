import { LIMITS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { CommandSlots } from '../commands/command-slots.js';

/** A set-up or a check takes its turn among the machine's managed commands, as `leeway exec` does. */
@Injectable()
export class ScriptSlots {
  private readonly holdings = new Map<string, AbortController>();

  constructor(private readonly slots: CommandSlots) {}

  /** Waits for room, until the attempt is ended. */
  async take(attemptId: string, ended: AbortSignal): Promise<string> {
    const holding = this.hold(attemptId);
    const giveUp = (): void => holding.abort();
    ended.addEventListener('abort', giveUp);
    try {
      for (;;) {
        ended.throwIfAborted();
        const { slot } = await this.slots.acquire({ waitSeconds: LIMITS.slotWaitSeconds }, holding.signal);
        if (slot !== null) return slot;
      }
    } finally {
      ended.removeEventListener('abort', giveUp);
    }
  }

  /** For a script that an earlier agent started. */
  retake(attemptId: string, slot: string): void {
    void this.slots.acquire({ waitSeconds: 0, held: slot }, this.hold(attemptId).signal);
  }

  release(attemptId: string): void {
    this.holdings.get(attemptId)?.abort();
    this.holdings.delete(attemptId);
  }

  private hold(attemptId: string): AbortController {
    const holding = new AbortController();
    this.holdings.set(attemptId, holding);
    return holding;
  }
}
