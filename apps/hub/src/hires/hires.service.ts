import { byKeys, shortfallWords } from '@leeway/allocation';
import type { Transaction } from '@leeway/database';
import {
  type AccountChoice,
  accountNameOf,
  type Hire,
  type HireList,
  type HireRequest,
  LIMITS,
  type PageQuery,
} from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Remember } from '../access/remember.js';
import { AccountLedger } from '../accounts/account-ledger.js';
import type { Draft } from '../accounts/draft.js';
import { isLive, type SeatRecord } from '../accounts/records.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { newId } from '../platform/ids.js';
import { pageOf } from '../platform/paging.js';
import { Refusal } from '../platform/refusal.js';
import { BookingTransactions } from './booking-transactions.js';
import type { Bookings } from './bookings.js';
import type { Choices, SeatWant } from './seat-choices.js';
import { renewSeat } from './seats.js';
import { SeatsService } from './seats.service.js';

@Injectable()
export class HiresService {
  constructor(
    private readonly transactions: BookingTransactions,
    private readonly ledger: AccountLedger,
    private readonly seats: SeatsService,
    private readonly directory: MachineDirectory,
  ) {}

  hire({ machine, attended, ...asked }: HireRequest, { leadId }: Caller, remember: Remember<Hire>): Promise<Hire> {
    const machineId = machine === undefined ? undefined : this.directory.named(machine, 'no_eligible_account').id;
    return this.transactions.run(async (bookings, draft) => {
      if (attended) await refuseIfTask(bookings.tx, leadId);
      const sites = attended && machineId ? [{ machineId }] : undefined;
      const want = { ...asked, machineId, sites, bestOnly: true };
      const plain = bookings.choices(want);
      const { options, shortfall } = attended && plain.shortfall ? onKeptBack(bookings, want) : plain;
      const onBest = options.filter(({ verdict }) => verdict === 'possible');
      const lead =
        leadId !== null && onBest.length > 1 ? await bookings.tx.lead.findUnique({ where: { id: leadId } }) : null;
      // A profile's folder is of most use on the lead's own machine.
      const option = onBest.find((each) => each.machineId === lead?.machineId) ?? onBest[0];
      if (option) {
        refuseIfCrowded(draft, option.choice);
        return remember(bookings.tx, bookings.book(option, { id: newId('hire'), kind: 'hire', leadId }));
      }
      if (!shortfall) throw new Error('No option was possible, and none was ruled out.');
      const { code, retryAt, accounts } = shortfall;
      throw new Refusal(code, shortfallWords(shortfall), { retryAt, accounts });
    });
  }

  /** A lead sees only its own. */
  async list(query: PageQuery, { leadId }: Caller): Promise<HireList> {
    await this.ledger.fresh();
    const following = this.seats.live({ leadId: leadId ?? undefined }).filter(({ id }) => id > (query.cursor ?? ''));
    const { rows, nextCursor } = pageOf(following.sort(byKeys(({ id }) => [id])), query, ({ id }) => id);
    return { hires: rows, nextCursor };
  }

  renew(id: string, caller: Caller): Promise<Hire> {
    return this.ledger.write((draft) => {
      const seat = leaseOf(draft, id, caller);
      if (!seat) throw new Refusal('seat_ended', `Seat ${id} has ended or its lease ran out. Hire again.`);
      return renewSeat(draft, seat);
    });
  }

  end(id: string, caller: Caller): Promise<void> {
    return this.transactions.run((bookings, draft) => {
      if (!leaseOf(draft, id, caller))
        throw new Refusal('not_found', `No live seat is called ${id}. It may have ended.`);
      bookings.end(id);
    });
  }
}

function onKeptBack(bookings: Bookings, want: SeatWant): Choices {
  const choices = bookings.choices({ ...want, useKeptBack: true });
  const options = choices.options.map((option) => ({
    ...option,
    choice: { ...option.choice, reason: `using what you kept back; ${option.choice.reason}` },
  }));
  return { ...choices, options };
}

async function refuseIfTask(tx: Transaction, leadId: string | null): Promise<void> {
  const lead = leadId === null ? null : await tx.lead.findUnique({ where: { id: leadId } });
  if (lead?.taskId) throw new Refusal('forbidden', 'Nobody attends a task. Hire without "attended".');
}

/** Bookings bound the seats on an account that has a reading. On one without, only this stops a loop that hires. */
function refuseIfCrowded(draft: Draft, choice: AccountChoice): void {
  const hires =
    draft.get(choice.accountId)?.seats.filter((seat) => seat.kind === 'hire' && isLive(seat, draft.nowMs)) ?? [];
  if (hires.length < LIMITS.hiresPerAccount) return;
  throw new Refusal(
    'queue_full',
    `${accountNameOf(choice)} has ${LIMITS.hiresPerAccount} live hires, the most it may. End some first.`,
  );
}

function leaseOf(draft: Draft, id: string, { leadId }: Caller): SeatRecord | undefined {
  const seat = draft.seat(id);
  if (!seat || !isLive(seat, draft.nowMs)) return undefined;
  if (leadId !== null && seat.leadId !== leadId) throw new Refusal('forbidden', `Seat ${id} is not this lead's.`);
  if (seat.kind === 'task')
    throw new Refusal('forbidden', `Seat ${id} lasts as long as its task. Stop the task instead.`);
  return seat;
}
