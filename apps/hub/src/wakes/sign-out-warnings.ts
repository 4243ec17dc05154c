import { Database } from '@leeway/database';
import { type AccountChoice, MINUTE_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import type { AccountRecord, ProfileRecord } from '../accounts/records.js';
import { SeatsService } from '../hires/seats.service.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Clock } from '../platform/clock.js';
import { standingWhere, yetToHear } from './standing-warning.js';
import { type WakeDraft, Wakes } from './wakes.service.js';
import { setAsideWords, signedOutWords } from './warning-words.js';

/** A run's end and its machine's report of the cause arrive in either order, this far apart at most. */
const JUST_ENDED_MS = 5 * MINUTE_MS;

/** Something that can be wrong with an account. */
interface Trouble {
  key: string;
  accountId: string;
  /** Unset while all is well. */
  warning?: Pick<WakeDraft, 'kind' | 'text'> & { affects: (seat: AccountChoice) => boolean };
}

/** Tells the leads whose work is on an account that it is signed out or set aside, once each time that it happens. */
@Injectable()
export class SignOutWarnings {
  constructor(
    private readonly database: Database,
    private readonly ledger: AccountLedger,
    private readonly seats: SeatsService,
    private readonly machines: MachineDirectory,
    private readonly wakes: Wakes,
    private readonly clock: Clock,
  ) {}

  async check(accountIds: string[]): Promise<void> {
    const troubles = accountIds
      .flatMap((id) => this.ledger.get(id) ?? [])
      .flatMap((account) => [
        this.refusalOf(account),
        ...account.profiles.map((each) => this.signOutOf(account, each)),
      ]);
    const standing = await standingWhere(this.database, { standsFor: { in: troubles.map(({ key }) => key) } });

    const drafts: WakeDraft[] = [];
    for (const { key, accountId, warning } of troubles) {
      const told = standing.find((each) => each.key === key);
      if (warning) {
        const { affects, ...notice } = warning;
        const leadIds = yetToHear(told, await this.leadsWhere(affects));
        drafts.push(...leadIds.map((leadId) => ({ ...notice, key, standsFor: key, accountId, leadId })));
      } else if (told) {
        // Frees the key for the next time.
        await this.database.notice.updateMany({
          where: { id: told.id },
          data: { standsFor: null, key: `${key}:${told.id}` },
        });
      }
    }
    if (drafts.length > 0) await this.wakes.send(drafts);
  }

  private signOutOf({ id: accountId, name }: AccountRecord, profile: ProfileRecord): Trouble {
    const { machineId, harness, label } = profile;
    // Not by account, since the profile may sign in to another.
    const key = `signed-out:${machineId}:${harness}:${label}`;
    if (!profile.signedOut) return { key, accountId };
    const text = signedOutWords({ harness, name, label }, this.machineOf(profile));
    return { key, accountId, warning: { kind: 'signed-out', text, affects: (seat) => this.isOn(seat, profile) } };
  }

  private refusalOf(account: AccountRecord): Trouble {
    const { id: accountId, profiles } = account;
    const key = `set-aside:${accountId}`;
    const everywhere = profiles.find(({ refused }) => refused === 'account');
    const refused = profiles.filter((profile) => everywhere ?? profile.refused);
    const first = everywhere ?? refused[0];
    if (!first) return { key, accountId };
    const text = setAsideWords(account, first.reason ?? '', everywhere ? null : this.machineOf(first));
    const affects = (seat: AccountChoice): boolean => refused.some((profile) => this.isOn(seat, profile));
    return { key, accountId, warning: { kind: 'set-aside', text, affects } };
  }

  private async leadsWhere(affects: (seat: AccountChoice) => boolean): Promise<string[]> {
    // Before the attempts, so that a seat which ends meanwhile is found among those.
    const live = this.seats.live({});
    const ended = await this.database.attempt.findMany({
      where: {
        outcome: { in: ['signed-out', 'slowed'] },
        endedAt: { gt: new Date(this.clock.nowMs() - JUST_ENDED_MS) },
      },
      select: { accountChoice: true, task: { select: { leadId: true } } },
    });
    const justEnded = ended.map(({ accountChoice, task }) => ({
      ...task,
      accountChoice: accountChoice as AccountChoice | null,
    }));
    const leadIds = [...live, ...justEnded].flatMap(({ leadId, accountChoice }) =>
      leadId && accountChoice && affects(accountChoice) ? leadId : [],
    );
    return [...new Set(leadIds)];
  }

  private isOn({ machine, harness, profileLabel }: AccountChoice, profile: ProfileRecord): boolean {
    return machine === this.machineOf(profile) && harness === profile.harness && profileLabel === profile.label;
  }

  private machineOf({ machineId }: ProfileRecord): string {
    return this.machines.get(machineId)?.name ?? machineId;
  }
}
