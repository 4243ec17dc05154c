import { lineOrder } from '../line-order.js';
import { type Ledger, likelyEndMs } from './ledger.js';
import type { Contender } from './line.js';
import { firstObjection, isAboutRoom, type Objection } from './rules.js';
import { Timeline } from './timeline.js';

/** What a task that has waited too long needs, kept for it. */
interface Reservation {
  holder: Contender;
  likelyAtMs: number;
  /** Each ledger as it would be with the holder started, worked out once. */
  withHolder: Map<Ledger, Ledger>;
}

/** The deciding half of a pass: who starts, and what stands in the way of the rest. */
export class Admission {
  readonly started = new Set<Contender>();
  private reservation: Reservation | null = null;

  constructor(
    private readonly line: readonly Contender[],
    public ledger: Ledger,
  ) {
    let contenders = line;
    for (let next = this.fairest(contenders); next; next = this.fairest(contenders)) {
      // Room only shrinks during a pass, so whoever is ruled out once stays out.
      if (!this.contends(next)) contenders = contenders.filter((contender) => this.contends(contender));
      else if (this.objectionTo(next)) this.reserveFor(next);
      else this.start(this.gangOf(next));
    }
  }

  get reservedFor(): Contender | undefined {
    return this.reservation?.holder;
  }

  objectionTo(contender: Contender, ledger = this.ledger): Objection | null {
    return firstObjection(contender, ledger) ?? this.reservationAgainst(contender, ledger);
  }

  /** It can start now, or may have the one reservation. */
  private contends(contender: Contender): boolean {
    if (this.started.has(contender)) return false;
    const objection = this.objectionTo(contender);
    return !objection || (!this.reservation && contender.mayReserve && isAboutRoom(objection));
  }

  private fairest(contenders: readonly Contender[]): Contender | undefined {
    const order = lineOrder((leadId) => this.ledger.workingFor(leadId));
    let best: Contender | undefined;
    for (const contender of contenders) {
      if ((!best || order(contender, best) < 0) && !this.started.has(contender)) best = contender;
    }
    return best;
  }

  /** Every part of its batch that is free to start, if they all fit now. Otherwise only itself. */
  private gangOf(first: Contender): Contender[] {
    const batch = this.line.filter(({ task }) => task.batchId === first.task.batchId);
    const isFree = (part: Contender): boolean =>
      !this.started.has(part) && part.task.after.length === 0 && !part.conflict;
    // With `first` always among them, every turn of a pass starts something, and so the pass ends.
    const parts = batch.filter((part) => part === first || isFree(part));
    let trial = this.ledger;
    for (const part of parts) {
      if (this.objectionTo(part, trial)) return [first];
      trial = trial.taking(part);
    }
    return parts;
  }

  private start(contenders: readonly Contender[]): void {
    for (const contender of contenders) {
      this.ledger = this.ledger.taking(contender);
      this.started.add(contender);
    }
  }

  private reserveFor(holder: Contender): void {
    this.reservation = { holder, likelyAtMs: new Timeline(this.ledger).seat(holder), withHolder: new Map() };
  }

  private reservationAgainst(contender: Contender, ledger: Ledger): Objection | null {
    if (!this.reservation) return null;
    const { holder, likelyAtMs, withHolder } = this.reservation;
    const { nowMs } = ledger.input;
    if (contender.task.estimate.weight === 'light' && likelyEndMs(contender.task, nowMs, nowMs) < likelyAtMs)
      return null;

    const kept = withHolder.get(ledger) ?? ledger.taking(holder);
    withHolder.set(ledger, kept);
    return firstObjection(contender, kept) && { code: 'reserved', for: holder.task };
  }
}
