import { type Ledger, likelyEndMs } from './ledger.js';
import { type Candidate, URGENCY } from './line.js';
import { firstObjection, isAboutRoom, type Objection } from './rules.js';
import { Timeline } from './timeline.js';

/** What a task that has waited too long needs, kept for it. */
interface Reservation {
  holder: Candidate;
  likelyAtMs: number;
}

/** The deciding half of a pass: who starts, and what stands in the way of the rest. */
export class Admission {
  readonly started = new Set<Candidate>();
  private reservation: Reservation | null = null;

  constructor(
    line: readonly Candidate[],
    public ledger: Ledger,
  ) {
    // Room only shrinks during a pass, so whoever is ruled out once stays out.
    let contenders = line.filter((candidate) => this.contends(candidate));
    for (let next = this.fairest(contenders); next; next = this.fairest(contenders)) {
      if (this.objectionTo(next)) this.reservation = { holder: next, likelyAtMs: new Timeline(this.ledger).seat(next) };
      else this.start(this.gangOf(next, line));
      contenders = contenders.filter((candidate) => !this.started.has(candidate) && this.contends(candidate));
    }
  }

  get reservedFor(): Candidate | undefined {
    return this.reservation?.holder;
  }

  objectionTo(candidate: Candidate, ledger = this.ledger): Objection | null {
    return firstObjection(candidate, ledger) ?? this.reservationAgainst(candidate, ledger);
  }

  /** It can start now, or may have the one reservation. */
  private contends(candidate: Candidate): boolean {
    const objection = this.objectionTo(candidate);
    return !objection || (!this.reservation && candidate.urgency !== URGENCY.ordinary && isAboutRoom(objection));
  }

  /** The most urgent; then from the lead with the fewest working; then the oldest, as the line already is. */
  private fairest(contenders: readonly Candidate[]): Candidate | undefined {
    let best: { candidate: Candidate; working: number } | undefined;
    for (const candidate of contenders) {
      const working = this.ledger.workingFor(candidate.task.leadId);
      if (!best || (candidate.urgency - best.candidate.urgency || working - best.working) < 0) {
        best = { candidate, working };
      }
    }
    return best?.candidate;
  }

  /** Every part of its batch that is free to start, if they all fit now. Otherwise only itself. */
  private gangOf(first: Candidate, line: readonly Candidate[]): Candidate[] {
    const parts = line.filter(
      (part) =>
        part.task.batchId === first.task.batchId &&
        !this.started.has(part) &&
        part.task.after.length === 0 &&
        !part.conflict,
    );
    let trial = this.ledger;
    for (const part of parts) {
      if (this.objectionTo(part, trial)) return [first];
      trial = trial.taking(part);
    }
    return parts;
  }

  private start(candidates: readonly Candidate[]): void {
    for (const candidate of candidates) {
      this.ledger = this.ledger.taking(candidate);
      this.started.add(candidate);
    }
  }

  private reservationAgainst(candidate: Candidate, ledger: Ledger): Objection | null {
    if (!this.reservation) return null;
    const { holder, likelyAtMs } = this.reservation;
    const { nowMs } = ledger.input;
    const goneByThen =
      candidate.task.estimate.weight === 'light' && likelyEndMs(candidate.task, nowMs, nowMs) < likelyAtMs;
    return goneByThen || !firstObjection(candidate, ledger.taking(holder))
      ? null
      : { code: 'reserved', for: holder.task };
  }
}
