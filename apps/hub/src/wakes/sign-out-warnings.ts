import { Database } from '@leeway/database';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { SeatsService } from '../hires/seats.service.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import type { Named } from './risk.js';
import { standingWhere, yetToHear } from './standing-warning.js';
import { type WakeDraft, Wakes } from './wakes.service.js';
import { signedOutWords } from './warning-words.js';

/** Tells the leads with a seat on a profile that it is signed out, once each time that it happens. */
@Injectable()
export class SignOutWarnings {
  constructor(
    private readonly database: Database,
    private readonly ledger: AccountLedger,
    private readonly seats: SeatsService,
    private readonly machines: MachineDirectory,
    private readonly wakes: Wakes,
  ) {}

  async check(accountIds: string[]): Promise<void> {
    const profiles = accountIds
      .flatMap((id) => this.ledger.get(id) ?? [])
      .flatMap(({ id: accountId, harness, name, profiles }) =>
        profiles.map(({ machineId, label, signedOut }) => {
          // Not by account, since the profile may sign in to another.
          const key = `signed-out:${machineId}:${harness}:${label}`;
          return {
            key,
            accountId,
            harness,
            name,
            label,
            signedOut,
            machine: this.machines.get(machineId)?.name ?? machineId,
          };
        }),
      );
    const standing = await standingWhere(this.database, { standsFor: { in: profiles.map(({ key }) => key) } });

    const drafts: WakeDraft[] = [];
    for (const { key, accountId, signedOut, machine, ...profile } of profiles) {
      const told = standing.find((warning) => warning.key === key);
      if (signedOut) {
        const notice = {
          key,
          kind: 'signed-out',
          standsFor: key,
          accountId,
          text: signedOutWords(profile, machine),
        } as const;
        drafts.push(...yetToHear(told, this.leadsUsing(profile, machine)).map((leadId) => ({ ...notice, leadId })));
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

  private leadsUsing({ harness, label }: Named, machine: string): string[] {
    return this.seats.live({}).flatMap(({ leadId, accountChoice: choice }) => {
      const isOnProfile = choice.machine === machine && choice.harness === harness && choice.profileLabel === label;
      return isOnProfile ? (leadId ?? []) : [];
    });
  }
}
