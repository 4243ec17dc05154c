import type { Profile } from '@leeway/harness';
import { type HarnessName, type LimitMet, limitMetSchema, profileInUseSchema } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountsService } from '../accounts/accounts.service.js';
import { LocalServer } from '../local/local-server.js';
import { Log } from '../platform/log.js';
import { Reporter } from '../uplink/reporter.js';
import { Uplink } from '../uplink/uplink.js';
import { ViewKeeper } from './view-keeper.js';

/** What people at a terminal, here or through the hub, ask and tell of this machine's accounts. */
@Injectable()
export class AccountRoutes {
  constructor(
    private readonly accounts: AccountsService,
    private readonly uplink: Uplink,
    private readonly view: ViewKeeper,
    private readonly log: Log,
    reporter: Reporter,
    local: LocalServer,
  ) {
    local.route('GET /profiles', async () => {
      await accounts.firstRead;
      return accounts.list().map(({ profile, report }) => ({ ...report, folder: profile.folder }));
    });
    local.route('POST /profile-searches', async () => {
      await accounts.lookAgain();
      await Promise.allSettled([reporter.send()]);
      view.refresh();
    });
    local.route('POST /session-limits', ({ body }) => this.noteLimit(limitMetSchema.parse(body)));
    local.route('POST /account-reads', ({ body }) => {
      const profile = this.profileOf(profileInUseSchema.parse(body));
      if (profile) log.failuresOf('Reading an account after a session', accounts.readAgain(profile));
    });
    uplink.handle('account.read', async ({ harness, label }) => {
      const profile = accounts.find(harness, label)?.profile;
      if (profile) await accounts.readAgain(profile);
      await reporter.send();
      return null;
    });
  }

  /** Waits for no hub, since a person is waiting to move. */
  private noteLimit({ limit, isDefaultModel, reading, ...inUse }: LimitMet): void {
    const profile = this.profileOf(inUse);
    if (!profile) return;
    // One model's windows alone would make the whole account's look newer than they are.
    if (reading?.windows.some(({ model }) => !model)) this.accounts.noteReading({ profile, model: null }, reading);
    const { harness, label } = profile;
    const told = this.uplink.ask('session.limit', { harness, label, limit, isDefaultModel });
    this.uplink.inBackground(
      'Reporting a limit',
      told.then(() => this.view.refresh()),
    );
    this.log.failuresOf('Reading an account after a limit', this.accounts.readAgain(profile));
  }

  private profileOf({ harness, profileFolder }: { harness: HarnessName; profileFolder: string }): Profile | undefined {
    return this.accounts.findByFolder(harness, profileFolder)?.profile;
  }
}
