import { Injectable } from '@nestjs/common';
import { AccountLedger } from '../accounts/account-ledger.js';
import type { Draft } from '../accounts/draft.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Clock } from '../platform/clock.js';
import { SettingsService } from '../settings/settings.service.js';
import { Bookings } from './bookings.js';
import { type Choices, choicesFor, type SeatWant } from './seat-choices.js';

/** The one way to book quota. */
@Injectable()
export class BookingTransactions {
  constructor(
    private readonly ledger: AccountLedger,
    private readonly directory: MachineDirectory,
    private readonly settings: SettingsService,
    private readonly clock: Clock,
  ) {}

  /** One transaction under the fleet-wide lock. Never call it from inside another. */
  run<Answer>(work: (bookings: Bookings, draft: Draft) => Answer | Promise<Answer>): Promise<Answer> {
    const { directory, settings } = this;
    return this.ledger.write((draft) => work(new Bookings(draft, { directory, settings: settings.current }), draft));
  }

  /** The same choices, with no lock and no booking. */
  async preview(want: SeatWant): Promise<Choices> {
    const { ledger, directory, settings, clock } = this;
    await ledger.fresh();
    return choicesFor(want, { accounts: ledger, directory, settings: settings.current, nowMs: clock.nowMs() });
  }
}
