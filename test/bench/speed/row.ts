import { join } from 'node:path';
import { Fleet } from '../../support/fleet.js';
import type { Figure } from './figures.js';
import { Peer, type Program } from './peers.js';

/** Past a new hub's first chores, which include a vacuum. */
export const SETTLE_MS = 75_000;

export interface Row {
  needs: Program[];
  measure(rig: Rig): AsyncIterable<Figure>;
}

/** One row's scratch fleet, and whatever else that row starts. */
export class Rig {
  readonly fleet = new Fleet();
  private readonly stops: (() => unknown)[] = [() => this.fleet.stop()];

  atEnd(stop: () => unknown): void {
    this.stops.unshift(stop);
  }

  async peer(start: (peer: Peer) => Promise<void>): Promise<Peer> {
    const peer = new Peer(join(this.fleet.folder, start.name));
    this.atEnd(() => peer.stop());
    await start(peer);
    return peer;
  }

  async stop(): Promise<void> {
    for (const stop of this.stops.splice(0)) await stop();
  }
}
