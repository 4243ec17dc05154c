import { benchesOn, benchFor, learnFromSeat, type Limit, withBench } from '@leeway/allocation';
import type { Transaction } from '@leeway/database';
import type { Hire, TokenUse } from '@leeway/protocol';
import type { Draft } from '../accounts/draft.js';
import type { AccountRecord } from '../accounts/records.js';
import { type Choices, choicesFor, type ChoiceInputs, type SeatOption, type SeatWant } from './seat-choices.js';
import { openSeat } from './seats.js';

/** Seats and benches inside one transaction. Each call sees what the calls before it did. */
export class Bookings {
  constructor(
    private readonly draft: Draft,
    private readonly fleet: Pick<ChoiceInputs, 'directory' | 'settings'>,
  ) {}

  /** For the caller's own writes, which then commit with the bookings or not at all. */
  get tx(): Transaction {
    return this.draft.tx;
  }

  /** With what this transaction has booked. */
  get accounts(): AccountRecord[] {
    return this.draft.all();
  }

  choices(want: SeatWant): Choices {
    return choicesFor(want, { ...this.fleet, accounts: this.draft, nowMs: this.draft.nowMs });
  }

  knows(accountId: string): boolean {
    return this.draft.get(accountId) !== undefined;
  }

  has(seatId: string): boolean {
    return this.draft.seat(seatId) !== undefined;
  }

  book(
    { machineId, choice, minutes }: Pick<SeatOption, 'machineId' | 'choice' | 'minutes'>,
    seat: Pick<Hire, 'id' | 'kind' | 'leadId'> & { isSpare?: boolean },
  ): Hire {
    return openSeat(this.draft, { ...seat, machineId, choice, minutes });
  }

  /** A task's attempt began to run. */
  start(seatId: string, atMs: number): void {
    const seat = this.draft.seat(seatId);
    if (seat?.startedAt === null) this.draft.putSeat({ ...seat, startedAt: new Date(atMs) });
  }

  /** Ending a seat twice is harmless. */
  end(seatId: string, { tokens }: { tokens?: TokenUse } = {}): void {
    const seat = this.draft.seat(seatId);
    if (!seat) return;
    const { accountId, minutes, isSpare, startedAt } = seat;
    const { model } = seat.choice;
    this.draft.removeSeat(seatId);
    if (!startedAt || seat.kind === 'session') return;
    const run = { model, minutes, isSpare, tokens, fromMs: startedAt.getTime(), toMs: this.draft.nowMs };
    this.draft.change(accountId, ({ cost }) => ({ cost: learnFromSeat(cost, run) }));
  }

  bench(accountId: string, limit: Limit, isDefaultModel = false): void {
    const bench = benchFor(limit, isDefaultModel, this.draft.nowMs);
    this.draft.change(accountId, ({ benches }) => ({ benches: withBench(benches, bench) }));
  }

  isBenched(accountId: string, model: string | null): boolean {
    return benchesOn(this.draft.get(accountId)?.benches ?? [], model, this.draft.nowMs).length > 0;
  }
}
