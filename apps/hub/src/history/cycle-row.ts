import type { Cycle, Point } from '@leeway/allocation';
import type { Prisma, Rows, Transaction } from '@leeway/database';

/** A cycle, with the window that it belongs to. */
export interface StoredCycle extends Cycle {
  accountId: string;
  windowId: string;
  model: string | null;
  windowMinutes: number;
  replacedAtMs: number | null;
  stray: boolean;
}

type Packed = [atMs: number, usedPercent: number, ...sparePercent: number[]];
type Points = Record<'latest', Packed> & Record<'earlier', Packed[]> & Record<'doubted', Packed | null>;

const pack = ({ atMs, usedPercent, sparePercent }: Point): Packed =>
  sparePercent ? [atMs, usedPercent, Number(sparePercent.toFixed(2))] : [atMs, usedPercent];
const unpack = ([atMs, usedPercent, sparePercent]: Packed): Point => ({ atMs, usedPercent, sparePercent });
const toDate = (ms: number | null): Date | null => (ms === null ? null : new Date(ms));

export function cycleId({ accountId, windowId, firstSeenAtMs }: StoredCycle): string {
  return `${accountId}:${windowId}:${firstSeenAtMs}`;
}

export function fromRow({ firstSeenAt, resetsAt, replacedAt, points, ...window }: Rows.WindowCycle): StoredCycle {
  const { earlier, latest, doubted } = points as Points;
  return {
    ...window,
    firstSeenAtMs: firstSeenAt.getTime(),
    resetsAtMs: resetsAt?.getTime() ?? null,
    replacedAtMs: replacedAt?.getTime() ?? null,
    earlier: earlier.map(unpack),
    latest: unpack(latest),
    doubted: doubted && unpack(doubted),
  };
}

function toRow(cycle: StoredCycle): Prisma.WindowCycleCreateManyInput {
  const { firstSeenAtMs, resetsAtMs, replacedAtMs, earlier, latest, doubted, ...window } = cycle;
  const points: Points = { earlier: earlier.map(pack), latest: pack(latest), doubted: doubted && pack(doubted) };
  return {
    ...window,
    firstSeenAt: new Date(firstSeenAtMs),
    resetsAt: toDate(resetsAtMs),
    replacedAt: toDate(replacedAtMs),
    points,
  };
}

/** One statement however many rows, where Prisma's upsert would be one for each. */
export async function storeCycles(tx: Transaction, cycles: readonly StoredCycle[]): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO public."WindowCycle"
    SELECT * FROM jsonb_populate_recordset(NULL::public."WindowCycle", ${JSON.stringify(cycles.map(toRow))}::jsonb)
    ON CONFLICT ("accountId", "windowId", "firstSeenAt") DO UPDATE SET
      model = excluded.model, "windowMinutes" = excluded."windowMinutes", "resetsAt" = excluded."resetsAt",
      points = excluded.points, "replacedAt" = excluded."replacedAt", stray = excluded.stray`;
}
