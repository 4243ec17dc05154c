import { resolve } from 'node:path';
import { VERSION } from '@leeway/home/version';
import {
  AGENT_FEATURES,
  type HarnessName,
  LIMITS,
  type MachineLoad,
  type Offer,
  type ProfileReport,
  type Report,
} from '@leeway/protocol';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { AgentOptions } from '../platform/agent-options.js';
import { allowedFolders } from '../platform/allowed-folders.js';
import { type Cancel, Clock } from '../platform/clock.js';
import { MachineConfig } from '../platform/machine-config.js';
import { oneAtATime } from '../platform/one-at-a-time.js';
import { Problems } from '../platform/problems.js';
import { Uplink } from './uplink.js';

const REPORT_EVERY_MS = 5000;
/** Changes may hurry this many reports between two regular ones, which keeps within the hub's rate limit. */
const MOST_HURRIED = 6;

/** What other modules know. Undefined means not yet, and leaves the hub's copy as it is. */
interface Contributions {
  accounts: () => ProfileReport[] | undefined;
  /** The harnesses whose program is installed. */
  harnesses: () => HarnessName[] | undefined;
  worktrees: () => string;
  searched: () => string[] | undefined;
  load: () => MachineLoad | undefined;
}

/** Sends the load every five seconds, and each other part of the report when it has changed. */
@Injectable()
export class Reporter implements OnModuleDestroy {
  private readonly sources: Partial<Contributions> = {};
  /** Each part as the hub last acknowledged it on this connection, in JSON. */
  private heard = new Map<string, string>();
  private hurried = 0;
  private skewSeconds: number | null = null;
  private readonly stopReporting: Cancel;

  /** Resolves once the hub has everything as it stands now. */
  readonly send = oneAtATime(() => this.sendChanges());

  constructor(
    private readonly uplink: Uplink,
    private readonly config: MachineConfig,
    private readonly problems: Problems,
    private readonly clock: Clock,
    private readonly options: AgentOptions,
  ) {
    config.onChange(() => this.changed());
    problems.onChange(() => this.changed());
    uplink.onConnect(() => {
      this.heard = new Map();
      this.sendRegular();
    });
    this.stopReporting = clock.every(REPORT_EVERY_MS, () => this.sendRegular());
  }

  get clockSkewSeconds(): number | null {
    return this.skewSeconds;
  }

  contribute<Part extends keyof Contributions>(part: Part, source: Contributions[Part]): void {
    this.sources[part] = source;
  }

  /** A contribution has changed, and should not wait for the next regular report. */
  changed(): void {
    if (this.hurried < MOST_HURRIED) this.uplink.inBackground('Reporting', this.send());
  }

  /** Resolves once the hub has this part as it stands now, and sends nothing if it already does. */
  async sendUnlessHeard(part: keyof Report): Promise<void> {
    if (JSON.stringify(this.parts()[part]) !== this.heard.get(part)) await this.send();
  }

  onModuleDestroy(): void {
    this.stopReporting();
  }

  private sendRegular(): void {
    this.hurried = 0;
    this.changed();
  }

  private async sendChanges(): Promise<void> {
    if (!this.uplink.connected) return;
    this.hurried += 1;
    const { heard } = this;
    const changes = Object.entries(this.parts()).filter(([part, value]) => JSON.stringify(value) !== heard.get(part));
    const sent = changes.map(([part, value]) => [part, JSON.stringify(value)] as const);
    const sentAtMs = this.clock.wallMs();
    const always = { load: this.sources.load?.(), sentAt: new Date(sentAtMs).toISOString() };
    const { receivedAt } = await this.uplink.ask('report', { ...Object.fromEntries(changes), ...always });
    for (const [part, json] of sent) heard.set(part, json);
    this.skewSeconds = Math.round((sentAtMs - Date.parse(receivedAt)) / 1000);
  }

  private parts(): Report {
    return {
      accounts: this.sources.accounts?.(),
      offer: this.offer(),
      info: {
        version: VERSION,
        platform: `${process.platform}-${process.arch}`,
        home: this.options.env.HOME || undefined,
        searched: this.sources.searched?.()?.slice(0, LIMITS.foldersPerMachine) ?? [],
        problems: this.problems.all,
      },
    };
  }

  private offer(): Offer {
    const config = this.config.current;
    return {
      folders: allowedFolders(config).slice(0, LIMITS.foldersPerMachine),
      projects: Object.entries(config.projects).map(([name, folder]) => ({ name, folder: resolve(folder) })),
      worktrees: this.sources.worktrees?.(),
      commands: config.allowCommands,
      harnesses: this.sources.harnesses?.() ?? [],
      endpoints: Object.entries(config.endpoints).map(([name, { local }]) => ({ name, local })),
      maxPermission: config.maxPermission,
      features: [...AGENT_FEATURES],
    };
  }
}
