import { earliestReadAtMs } from '@leeway/allocation';
import { durationWords, hasFeature, type Refreshed } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Agents } from '../machines/agents.gateway.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { AccountLedger } from './account-ledger.js';
import { type ProfileOnMachine, placesOf } from './account-states.js';
import type { Draft } from './draft.js';
import type { AccountRecord } from './records.js';

/** Has accounts read ahead of their turn, but no more often than their vendors bear. */
@Injectable()
export class RefreshService {
  constructor(
    private readonly ledger: AccountLedger,
    private readonly directory: MachineDirectory,
    private readonly agents: Agents,
  ) {}

  async refresh(machine: string | undefined): Promise<Refreshed> {
    const machineId = machine === undefined ? undefined : this.directory.named(machine).id;
    const isAsked = ({ profiles }: AccountRecord): boolean =>
      profiles.some((profile) => profile.usable && profile.machineId === (machineId ?? profile.machineId));
    const turns = await this.ledger.write((draft) =>
      draft
        .all()
        .filter(isAsked)
        .map((account) => ({ account, turn: this.takeTurn(draft, account) })),
    );
    const skipped = await Promise.all(
      turns.map(async ({ account: { id, name }, turn }) => {
        const reason = typeof turn === 'string' ? turn : await this.read(turn);
        return reason === null ? [] : { id, name, reason };
      }),
    );
    return { skipped: skipped.flat() };
  }

  /** Where to read it, or why it is not to be read. */
  private takeTurn(draft: Draft, { id, profiles, reading, poll }: AccountRecord): ProfileOnMachine | string {
    const waitMs = earliestReadAtMs(reading, poll) - draft.nowMs;
    if (waitMs > 0) return `its vendor can be asked again in ${durationWords(waitMs)}`;
    const connected = placesOf(profiles, this.directory).filter(
      ({ profile, machine }) => profile.usable && machine.connected,
    );
    const place = connected.find(({ machine }) => hasFeature(machine.offer, 'account-read'));
    if (!place)
      return connected[0] ? `${connected[0].machine.name} needs a newer Leeway` : 'no machine that has it is connected';
    draft.change(id, () => ({ poll: { lastAtMs: draft.nowMs, unanswered: (poll?.unanswered ?? 0) + 1 } }));
    return place;
  }

  private async read({ profile: { harness, label, accountId }, machine }: ProfileOnMachine): Promise<string | null> {
    const failure = await this.agents.ask(machine.id, 'account.read', { harness, label }).catch(() => 'unanswered');
    if (failure) return `${machine.name} did not answer in time`;
    await this.ledger.fresh();
    return this.ledger.get(accountId)?.poll?.unanswered ? 'its vendor gave no newer figures' : null;
  }
}
