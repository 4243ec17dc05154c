import { homePaths } from '@leeway/home/paths';
import type { JoinedMachine, MachineLoad, Report } from '@leeway/protocol';
import { writeJson } from '@leeway/simulation';
import { LinkIdentity } from '../../../apps/agent/src/uplink/link-identity.js';
import { Uplink } from '../../../apps/agent/src/uplink/uplink.js';
import { profileOf } from './profiles.js';

export const REPORT_EVERY_MS = 5000;
const REPORTS_BETWEEN_ORDERS = 12;

const ignore = () => undefined;
const SILENT = { info: ignore, warn: ignore, failuresOf: (_what, work) => work.catch(ignore) };

/** An idle agent's traffic on the agent's own uplink, and so with its reconnect policy. It has one account. */
export class StandIn {
  readonly profileLabel: string;
  /** When the hub last finished answering all that an agent asks on connecting. */
  backAtMs = 0;
  private readonly uplink: Uplink;
  private reports = 0;
  private readings = 0;

  constructor(
    readonly number: number,
    readonly machine: JoinedMachine,
    url: string,
    home: string,
  ) {
    const env = { LEEWAY_HOME: home };
    writeJson(homePaths(env).link, { url, token: machine.token, machineId: machine.id, name: machine.name });
    this.profileLabel = profileOf(number).label;
    const identity = new LinkIdentity({ env }, SILENT);
    this.uplink = new Uplink({ env }, SILENT, identity, { onWaking: ignore });
    this.uplink.onConnect(() => void this.greet().catch(ignore));
    this.uplink.connect();
  }

  /** Tells one report's load from the next. */
  get availableMiB(): number {
    return 12_000 - this.reports;
  }

  /** Its load always differs from the last. Resolves once the hub has answered. */
  async report(withReading: boolean): Promise<void> {
    this.reports += 1;
    const isOrdersTurn = (this.reports + this.number) % REPORTS_BETWEEN_ORDERS === 0;
    await Promise.all([
      this.send(withReading ? { accounts: [profileOf(this.number, ++this.readings)] } : {}),
      isOrdersTurn && this.uplink.ask('orders', { known: [] }),
    ]);
  }

  async claimPoll(): Promise<void> {
    await this.uplink.ask('poll.claim', { harness: 'claude', identity: profileOf(this.number).identity!, failures: 0 });
  }

  stop(): void {
    this.uplink.onApplicationShutdown();
  }

  private async greet(): Promise<void> {
    await Promise.all([
      this.send({
        accounts: [profileOf(this.number, this.readings)],
        info: { version: 'bench', platform: 'linux-x64', searched: ['/home/dev'], problems: [] },
        offer: {
          folders: ['/home/dev/code'],
          projects: [],
          commands: true,
          harnesses: ['claude'],
          endpoints: [],
          maxPermission: 'edit',
        },
      }),
      this.uplink.ask('orders', { known: [] }),
      this.uplink.ask('task.capacity', { atOnce: 6, working: 0, waiting: 0 }),
    ]);
    this.backAtMs = performance.now();
  }

  private send(parts: Report): Promise<unknown> {
    const load: MachineLoad = {
      processors: 8,
      load: 0.1,
      memoryMiB: 16_384,
      availableMiB: this.availableMiB,
      budget: { processors: 7, memoryMiB: 14_848 },
      committed: { processors: 0, memoryMiB: 0 },
      heldBy: null,
    };
    return this.uplink.ask('report', { sentAt: new Date().toISOString(), load, ...parts });
  }
}
