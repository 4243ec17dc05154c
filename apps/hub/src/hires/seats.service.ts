import { byKeys } from '@leeway/allocation';
import { type HarnessName, type Hire, MINUTE_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import { isLive, type SeatRecord } from '../accounts/records.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { MACHINE_REMOVED } from '../machines/machine-signals.js';
import { Clock } from '../platform/clock.js';
import { Jobs } from '../platform/jobs.js';
import { Signals } from '../platform/signals.js';
import { hireOf, openSeat, renewSeat } from './seats.js';

interface SessionToSeat {
  leadId: string;
  machineId: string;
  harness: HarnessName;
  profileLabel: string;
}

const sessionSeatId = (leadId: string): string => `session_${leadId}`;

/** The live seats, and those that leads' own sessions take. */
@Injectable()
export class SeatsService {
  constructor(
    private readonly ledger: AccountLedger,
    private readonly directory: MachineDirectory,
    private readonly clock: Clock,
    signals: Signals,
    jobs: Jobs,
  ) {
    signals.on(MACHINE_REMOVED, () => this.sweep());
    jobs.every('sweep-seats', MINUTE_MS, () => this.sweep());
  }

  /** Oldest first. */
  live({ leadId, accountId }: { leadId?: string; accountId?: string } = {}): Hire[] {
    const nowMs = this.clock.nowMs();
    const seats = accountId === undefined ? this.everySeat() : (this.ledger.get(accountId)?.seats ?? []);
    return seats
      .filter((seat) => isLive(seat, nowMs) && (leadId === undefined || seat.leadId === leadId))
      .sort(byKeys(({ createdAt, id }) => [createdAt.getTime(), id]))
      .map(hireOf);
  }

  /** Opens or renews it, eligible or not: the session already runs. Null until its machine has reported the profile. */
  openSession({ leadId, machineId, harness, profileLabel }: SessionToSeat): Promise<Hire | null> {
    return this.ledger.write((draft) => {
      const profile = draft
        .profilesOn(machineId)
        .find((each) => each.harness === harness && each.label === profileLabel);
      const account = profile && draft.get(profile.accountId);
      if (!account) return null;
      const id = sessionSeatId(leadId);
      const seat = draft.seat(id);
      if (seat?.accountId === account.id && isLive(seat, draft.nowMs)) return renewSeat(draft, seat);
      const choice = {
        harness,
        account: account.label,
        accountName: account.name,
        accountId: account.id,
        machine: this.directory.get(machineId)?.name ?? machineId,
        profile: profile.folder,
        profileLabel,
        model: null,
        reason: "the lead's own session runs on it",
      };
      return openSeat(draft, { id, kind: 'session', leadId, machineId, choice, minutes: null });
    });
  }

  endSession(leadId: string): Promise<void> {
    return this.ledger.write((draft) => draft.removeSeat(sessionSeatId(leadId)));
  }

  /** Ends a lead's leases. Its tasks keep their seats. */
  releaseLead(leadId: string): Promise<void> {
    return this.ledger.write((draft) => {
      for (const seat of this.everySeat().filter((each) => each.leadId === leadId)) {
        if (seat.kind === 'task') draft.putSeat({ ...seat, leadId: null });
        else draft.removeSeat(seat.id);
      }
    });
  }

  /** A lease stops counting the moment it runs out. This only deletes it, and lets waiting work hear. */
  private async sweep(): Promise<void> {
    const isOver = (seat: SeatRecord): boolean =>
      !isLive(seat, this.clock.nowMs()) || this.directory.get(seat.machineId)?.status === 'revoked';
    await this.ledger.fresh();
    if (!this.everySeat().some(isOver)) return;
    await this.ledger.write((draft) => {
      for (const { id } of this.everySeat().filter(isOver)) draft.removeSeat(id);
    });
  }

  private everySeat(): SeatRecord[] {
    return this.ledger.all().flatMap(({ seats }) => seats);
  }
}
