import { type Ledger, likelyEndMs } from './ledger.js';
import { type Candidate, URGENCY } from './line.js';
import { firstObjection, isAboutRoom, type Objection } from './rules.js';
import { Timeline } from './timeline.js';

/** What a task that has waited too long needs, kept for it. */
interface Reservation {
  holder: Candidate;
  likelyAtMs: number;
  /** Each ledger as it would be with the holder started, worked out once. */
  withHolder: Map<Ledger, Ledger>;
}

/** The deciding half of a pass: who starts, and what stands in the way of the rest. */
export class Admission {
  readonly started = new Set<Candidate>();
  private reservation: Reservation | null = null;

  constructor(
    private readonly line: readonly Candidate[],
    public ledger: Ledger,
  ) {
    let contenders = line;
    for (let next = this.fairest(contenders); next; next = this.fairest(contenders)) {
      // Room only shrinks during a pass, so whoever is ruled out once stays out.
      if (!this.contends(next)) contenders = contenders.filter((candidate) => this.contends(candidate));
      else if (this.objectionTo(next)) this.reserveFor(next);
      else this.start(this.gangOf(next));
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
    if (this.started.has(candidate)) return false;
    const objection = this.objectionTo(candidate);
    return !objection || (!this.reservation && candidate.urgency !== URGENCY.ordinary && isAboutRoom(objection));
  }

  /** The most urgent; then from the lead with the fewest working; then the oldest, as the line already is. */
  private fairest(contenders: readonly Candidate[]): Candidate | undefined {
    let best: Candidate | undefined;
    let fewest = Infinity;
    for (const candidate of contenders) {
      const { urgency, task } = candidate;
      if (best && urgency > best.urgency) continue;
      if (best?.urgency === urgency && (fewest === 0 || task.leadId === best.task.leadId)) continue;
      const working = this.ledger.workingFor(task.leadId);
      if ((best?.urgency !== urgency || working < fewest) && !this.started.has(candidate)) {
        best = candidate;
        fewest = working;
      }
    }
    return best;
  }

  /** Every part of its batch that is free to start, if they all fit now. Otherwise only itself. */
  private gangOf(first: Candidate): Candidate[] {
    const batch = this.line.filter(({ task }) => task.batchId === first.task.batchId);
    const isFree = (part: Candidate): boolean =>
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

  private start(candidates: readonly Candidate[]): void {
    for (const candidate of candidates) {
      this.ledger = this.ledger.taking(candidate);
      this.started.add(candidate);
    }
  }

  private reserveFor(holder: Candidate): void {
    this.reservation = { holder, likelyAtMs: new Timeline(this.ledger).seat(holder), withHolder: new Map() };
  }

  private reservationAgainst(candidate: Candidate, ledger: Ledger): Objection | null {
    if (!this.reservation) return null;
    const { holder, likelyAtMs, withHolder } = this.reservation;
    const { nowMs } = ledger.input;
    if (candidate.task.estimate.weight === 'light' && likelyEndMs(candidate.task, nowMs, nowMs) < likelyAtMs)
      return null;

    const kept = withHolder.get(ledger) ?? ledger.taking(holder);
    withHolder.set(ledger, kept);
    return firstObjection(candidate, kept) && { code: 'reserved', for: holder.task };
  }
}
