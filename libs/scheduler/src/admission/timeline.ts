import type { Cost } from '@leeway/protocol';
import { minus, plus } from '../cost.js';
import { type Ledger, likelyEndMs, type Place } from './ledger.js';
import type { Contender } from './line.js';
import { shortage } from './rules.js';

/** Plays a ledger forward, as if every task took exactly its estimate. */
export class Timeline {
  /** Soonest to end first. */
  private readonly places: Place[];
  private atMs: number;
  private budgetLeft: Cost;
  private freeLeft: Cost;

  constructor(private readonly ledger: Ledger) {
    this.places = ledger.places.toSorted((one, other) => one.endsAtMs - other.endsAtMs);
    this.atMs = ledger.input.nowMs;
    this.budgetLeft = ledger.budgetLeft;
    this.freeLeft = ledger.freeLeft;
  }

  /** Gives the next in line its place, and answers when that is. */
  seat({ task, cost }: Contender): number {
    while (!this.fits(cost)) {
      const ended = this.places.shift();
      if (!ended) break;
      this.atMs = Math.max(this.atMs, ended.endsAtMs);
      this.budgetLeft = plus(this.budgetLeft, ended.cost);
      this.freeLeft = plus(this.freeLeft, ended.cost);
    }
    const endsAtMs = likelyEndMs(task, this.atMs, this.atMs);
    const position = this.places.findLastIndex((place) => place.endsAtMs <= endsAtMs) + 1;
    this.places.splice(position, 0, { task, cost, endsAtMs });
    this.budgetLeft = minus(this.budgetLeft, cost);
    this.freeLeft = minus(this.freeLeft, cost);
    return this.atMs;
  }

  private fits(cost: Cost): boolean {
    const { limits, margin } = this.ledger;
    if (this.places.length >= limits.ceiling) return false;
    return !shortage(cost, 1, this.budgetLeft) && !shortage(cost, margin, this.freeLeft);
  }
}
