import { Database, type Prisma, type Rows } from '@leeway/database';
import {
  DAY_MS,
  type HarnessName,
  type Hire,
  HOUR_MS,
  type IssuedLead,
  type Lead,
  type LeadList,
  type LeadRequest,
  LIMITS,
  type PageQuery,
} from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Remember } from '../access/remember.js';
import { Tokens } from '../access/tokens.service.js';
import { SeatsService } from '../hires/seats.service.js';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import { UNFINISHED } from '../lifecycle/task-row.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Clock } from '../platform/clock.js';
import { newId } from '../platform/ids.js';
import { Jobs } from '../platform/jobs.js';
import { byId, pageOf } from '../platform/paging.js';
import { Refusal } from '../platform/refusal.js';

const RETIRED_AFTER_MS = 7 * DAY_MS;

@Injectable()
export class LeadsService {
  constructor(
    private readonly database: Database,
    private readonly tokens: Tokens,
    private readonly seats: SeatsService,
    private readonly lifecycle: Lifecycle,
    private readonly machines: MachineDirectory,
    private readonly clock: Clock,
    jobs: Jobs,
  ) {
    jobs.every('retire-leads', HOUR_MS, () => this.retireIdle());
  }

  create({ name, private: isPrivate = false }: LeadRequest, remember: Remember<IssuedLead>): Promise<IssuedLead> {
    const id = newId('lead');
    const now = this.clock.now();
    return this.database.$transaction(async (tx) => {
      await tx.lead.create({ data: { id, name, private: isPrivate, createdAt: now, lastSeenAt: now } });
      const { token } = await this.tokens.issue({ kind: 'lead', name, leadId: id }, tx);
      return remember(tx, { id, name, token });
    });
  }

  async list(query: PageQuery): Promise<LeadList> {
    const { rows, nextCursor } = pageOf(await this.database.lead.findMany(byId(query)), query, ({ id }) => id);
    return { leads: await this.present(rows), nextCursor };
  }

  /** Leaves out sessions that have neither a seat nor unfinished work, which pile up between retirements. */
  async active(): Promise<Lead[]> {
    const rows = await this.database.lead.findMany({
      where: { OR: [{ sessionId: null }, { id: { in: this.seatedIds() } }, { tasks: { some: UNFINISHED } }] },
      orderBy: { lastSeenAt: 'desc' },
      take: LIMITS.pageSize,
    });
    return this.present(rows.sort((one, other) => one.name.localeCompare(other.name)));
  }

  /** The leads with a live seat, on one account or on any. */
  seatedIds(accountId?: string): string[] {
    return [...new Set(this.seats.live({ accountId }).flatMap(({ leadId }) => leadId ?? []))];
  }

  /** The id of a lead that the caller may look at. A lead may call itself `me`. */
  async visibleId(caller: Caller, idOrMe: string): Promise<string> {
    if (caller.leadId !== null) {
      if (idOrMe === 'me' || idOrMe === caller.leadId) return caller.leadId;
      throw new Refusal('forbidden', "A lead's token reaches only that lead. Use its own id, or me.");
    }
    if (await this.database.lead.count({ where: { id: idOrMe } })) return idOrMe;
    const missing =
      idOrMe === 'me' ? "This token is not a lead's, so name one by its id" : `There is no lead ${idOrMe}`;
    throw new Refusal('not_found', `${missing}. List them with: leeway leads`);
  }

  async remove(id: string): Promise<void> {
    await this.tokens.revokeWhere({ leadId: id });
    await this.seats.releaseLead(id);
    await this.lifecycle.change(async (change) => {
      for (const task of change.tasks.all().filter(({ leadId }) => leadId === id)) {
        change.apply(task, { type: 'amend', facts: { leadId: null } });
      }
      await change.tx.lead.deleteMany({ where: { id } });
    });
  }

  /** A lead that the owner made is kept until the owner removes it. */
  private async retireIdle(): Promise<void> {
    const unseenFor = (ms: number): Prisma.LeadWhereInput => ({
      lastSeenAt: { lt: new Date(this.clock.nowMs() - ms) },
    });
    const working = await this.database.task.findMany({ where: UNFINISHED, select: { id: true } });
    const idle = await this.database.lead.findMany({
      where: {
        sessionId: { not: null },
        id: { notIn: this.seatedIds() },
        tasks: { none: UNFINISHED },
        OR: [
          { taskId: null, ...unseenFor(RETIRED_AFTER_MS) },
          { taskId: { not: null }, ...unseenFor(HOUR_MS) },
        ],
      },
    });
    const workingIds = new Set<string | null>(working.map(({ id }) => id));
    for (const { id, taskId } of idle) if (!workingIds.has(taskId)) await this.remove(id);
  }

  private async present(rows: Rows.Lead[]): Promise<Lead[]> {
    const unread = await this.database.wake.groupBy({
      by: ['leadId'],
      where: { leadId: { in: rows.map(({ id }) => id) }, readAt: null },
      _count: true,
    });
    const unreadOf = new Map(unread.map(({ leadId, _count }) => [leadId, _count]));
    const seatsOf = new Map<string | null, Hire[]>(rows.map(({ id }) => [id, []]));
    for (const seat of this.seats.live({})) seatsOf.get(seat.leadId)?.push(seat);
    return rows.map((row) => ({
      id: row.id,
      name: row.name,
      private: row.private,
      harness: row.harness as HarnessName | null,
      machine: this.machines.get(row.machineId ?? '')?.name ?? null,
      seats: seatsOf.get(row.id) ?? [],
      unreadWakes: unreadOf.get(row.id) ?? 0,
      createdAt: row.createdAt.toISOString(),
    }));
  }
}
