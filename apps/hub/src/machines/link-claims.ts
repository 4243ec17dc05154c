import { Database, takeLock, type Transaction } from '@leeway/database';
import type { AgentHandshake, JournalHistory } from '@leeway/protocol';
import { Injectable, Logger } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { Refusal } from '../platform/refusal.js';
import { Signals } from '../platform/signals.js';
import { MachineDirectory } from './machine-directory.js';
import { COPY_REFUSED, JOURNAL_REPLACED } from './machine-signals.js';
import { copyWords } from './machine-record.js';

/** A journal as it was when its agent last connected. */
type Claim = { id: string; count: number; start: string | null };

/**
 * A journal that parted from the claimed one holds attempts that the other may have run. An altogether new one
 * holds none, and a start too old to be remembered proves nothing.
 */
function hasParted({ id, count, starts }: JournalHistory, claim: Claim | null): boolean {
  if (id !== claim?.id) return false;
  if (count < claim.count) return true;
  const then = starts.at(claim.count - count - 1);
  return then !== undefined && then !== claim.start;
}

async function claimOn({ machine }: Transaction, id: string): Promise<Claim | null> {
  return (await machine.findUniqueOrThrow({ where: { id }, select: { journal: true } })).journal as Claim | null;
}

/** A link belongs to one running agent with one journal. */
@Injectable()
export class LinkClaims {
  private readonly logger = new Logger('Machines');

  constructor(
    private readonly database: Database,
    private readonly directory: MachineDirectory,
    private readonly signals: Signals,
    private readonly clock: Clock,
  ) {}

  /** Gives the link to this agent, or refuses. `holderAnswers` asks the agent that seems to have it. */
  async claim(
    machineId: string,
    { agentId, journal }: AgentHandshake,
    holderAnswers: () => Promise<boolean>,
  ): Promise<void> {
    const seen = await claimOn(this.database, machineId);
    const live = this.directory.stateOf(machineId);
    // A hub that has just started, or was cut off, may not know that the last agent is still at another.
    const holderId = live?.hubId ? live.agentId : seen?.start;
    const isTaken = holderId !== undefined && holderId !== (agentId ?? null) && (await holderAnswers());
    if (isTaken || (journal && !(await this.record(machineId, journal, seen))))
      await this.refuse(machineId, agentId ?? null);
  }

  private async record(id: string, journal: JournalHistory, seen: Claim | null): Promise<boolean> {
    const next: Claim = { id: journal.id, count: journal.count, start: journal.starts.at(-1) ?? null };
    // An agent that only reconnects needs no write, so it gets in while the hub's disk is full.
    if (seen?.start === next.start) return true;
    const isRecorded = await this.database.$transaction(async (tx) => {
      await takeLock(tx, `link:${id}`);
      if (hasParted(journal, await claimOn(tx, id))) return false;
      await tx.machine.update({ where: { id }, data: { journal: next }, select: { id: true } });
      return true;
    });
    if (isRecorded && seen && seen.id !== next.id) this.signals.emit(JOURNAL_REPLACED, { machineId: id });
    return isRecorded;
  }

  private async refuse(machineId: string, agentId: string | null): Promise<never> {
    const copyRefusedAt = this.clock.now().toISOString();
    const { name } = await this.database.machine.update({ where: { id: machineId }, data: { copyRefusedAt } });
    this.directory.change(machineId, { copyRefusedAt });
    this.logger.warn(copyWords(name));
    this.signals.emit(COPY_REFUSED, { machineId, agentId });
    throw new Refusal('link_in_use', copyWords(name));
  }
}
