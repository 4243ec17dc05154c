import { HOUR_MS } from '@leeway/protocol';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { ended, endedUnknown } from '../journal/ended.js';
import type { Running } from '../journal/entry.js';
import { Journal } from '../journal/journal.js';
import { MachineService } from '../machine/machine.service.js';
import { type Cancel, Clock } from '../platform/clock.js';
import { Log } from '../platform/log.js';
import { ProcessTree } from '../runners/process-tree.js';
import { RunFolders } from '../runners/run-folders.js';
import { Runner } from '../runners/runner.js';
import { LinkIdentity } from '../uplink/link-identity.js';
import { Uplink } from '../uplink/uplink.js';
import { Queue } from './queue.js';
import { StartGate } from './start-gate.js';

/** Takes over from the agent before this one, however that one ended. */
@Injectable()
export class Recovery implements OnApplicationBootstrap, OnModuleDestroy {
  /** Attempts with no process here. In a copied home they are alive, and the original's to follow. */
  private readonly vanished: string[] = [];
  private stopTidying: Cancel | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly folders: RunFolders,
    private readonly runner: Runner,
    private readonly queue: Queue,
    private readonly machine: MachineService,
    private readonly clock: Clock,
    private readonly log: Log,
    gate: StartGate,
    uplink: Uplink,
    identity: LinkIdentity,
  ) {
    const pickUpVanished = (): void => this.takeVanished().forEach((entry) => runner.pickUp(entry));
    uplink.onConnect(pickUpVanished);
    gate.onOpen(pickUpVanished);
    identity.onRelink(() => this.disown());
  }

  onApplicationBootstrap(): void {
    for (const attemptId of this.journal.damaged) this.salvage(attemptId);
    for (const attemptId of this.folders.attemptIds) this.clearStray(attemptId);
    for (const entry of this.journal.inState('ended')) this.queue.learnFrom(entry);
    for (const entry of this.journal.inState('running')) {
      const { supervised, exit } = this.folders.ofStep(entry);
      if (supervised || exit) this.runner.pickUp(entry);
      else this.vanished.push(entry.attemptId);
    }
    this.machine.setPhase('running');
    this.stopTidying = this.clock.every(HOUR_MS, () => {
      this.log.failuresOf('Tidying the journal', this.journal.forgetOldTombstones());
    });
  }

  onModuleDestroy(): void {
    this.stopTidying?.();
    this.machine.setPhase('stopping');
  }

  private takeVanished(): Running[] {
    const attemptIds = this.vanished.splice(0);
    if (attemptIds.length === 0) return [];
    return this.journal.inState('running').filter(({ attemptId }) => attemptIds.includes(attemptId));
  }

  /** What waits was given to the machine that this home used to be, and may run there. */
  private disown(): void {
    for (const entry of this.journal.inState('queued')) this.queue.end(entry, { kind: 'withdrawn' });
    for (const entry of this.takeVanished()) this.journal.put(ended(entry, { kind: 'lost' }, this.clock.now()));
  }

  /** One that never started is given back, for the hub to place again. */
  private salvage(attemptId: string): void {
    const started = this.folders.attemptIds.includes(attemptId);
    const kept = this.journal.setAside(attemptId);
    this.log.warn(`A journal entry cannot be read, and is kept as ${kept}.`, { attemptId, started });
    if (started) this.giveUp(attemptId, `Its machine cannot read its journal entry, which is kept as ${kept}.`);
    else this.journal.put(endedUnknown(attemptId, { kind: 'withdrawn' }, this.clock.now()));
  }

  private clearStray(attemptId: string): void {
    if (this.journal.get(attemptId)) return;
    if (this.journal.tombstone(attemptId)) this.folders.of(attemptId).remove();
    else this.giveUp(attemptId, 'It was started, and its journal entry is gone.');
  }

  /** Nothing is known of its work any more, so nothing could count it, time it or read its outcome. */
  private giveUp(attemptId: string, reason: string): void {
    const { supervised, pid } = this.folders.of(attemptId);
    if (supervised) new ProcessTree(() => pid).signal('SIGKILL');
    this.journal.put(endedUnknown(attemptId, { kind: 'lost', reason }, this.clock.now()));
  }
}
