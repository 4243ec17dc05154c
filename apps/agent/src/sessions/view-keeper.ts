import { homePaths } from '@leeway/home/paths';
import { writePrivateJson } from '@leeway/home/private-file';
import { type KeptView, MINUTE_MS, type Reading, SECOND_MS } from '@leeway/protocol';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { Profile } from '@leeway/harness';
import { AccountsService } from '../accounts/accounts.service.js';
import { AgentOptions } from '../platform/agent-options.js';
import { type Cancel, Clock } from '../platform/clock.js';
import { oneAtATime } from '../platform/one-at-a-time.js';
import { Reporter } from '../uplink/reporter.js';
import { Uplink } from '../uplink/uplink.js';

const REFRESH_EVERY_MS = 5 * MINUTE_MS;
/** However many status lines are drawn. */
const SHORTEST_GAP_MS = 5 * SECOND_MS;

/** Keeps the hub's view of this machine's accounts on disk, for status lines and for a launch with the hub down. */
@Injectable()
export class ViewKeeper implements OnModuleDestroy {
  private view?: KeptView;
  private askedAtMs = -Infinity;
  private readonly stopRefreshing: Cancel;
  private readonly fetch = oneAtATime(() => this.fetchAndKeep());

  constructor(
    private readonly uplink: Uplink,
    private readonly reporter: Reporter,
    private readonly accounts: AccountsService,
    private readonly options: AgentOptions,
    private readonly clock: Clock,
  ) {
    this.stopRefreshing = clock.every(REFRESH_EVERY_MS, () => this.refresh());
    uplink.onConnect(() => this.refresh());
    uplink.onHint('view.changed', () => this.refresh());
  }

  refresh(): void {
    this.uplink.inBackground("Asking for the hub's view", this.fetch());
  }

  /** Somebody is looking. */
  refreshUnlessRecent(): void {
    if (this.clock.now() - this.askedAtMs >= SHORTEST_GAP_MS) this.refresh();
  }

  /** The hub's, which another machine may have taken. */
  readingOf({ harness, label }: Profile): Reading | null {
    return (
      this.view?.accounts.find((each) => each.harness === harness && each.profileLabels.includes(label))?.usage ?? null
    );
  }

  onModuleDestroy(): void {
    this.stopRefreshing();
  }

  private async fetchAndKeep(): Promise<void> {
    this.askedAtMs = this.clock.now();
    // A view from before the hub has heard of this machine's accounts would forget their fences.
    await this.accounts.firstRead;
    await this.reporter.send();
    const view = await this.uplink.ask('machine.view', null);
    this.view = {
      ...view,
      heardAtMs: this.clock.wallMs(),
      profiles: this.accounts.list().map(({ profile }) => profile),
    };
    await writePrivateJson(homePaths(this.options.env).view, this.view);
  }
}
