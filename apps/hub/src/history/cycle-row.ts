import type { Cycle, Point } from '@leeway/allocation';
import type { Prisma, Rows } from '@leeway/database';

/** A cycle, with the window that it belongs to. */
export interface StoredCycle extends Cycle {
  accountId: string;
  windowId: string;
  model: string | null;
  windowMinutes: number;
  replacedAtMs: number | null;
  stray: boolean;
}

type Pair = [atMs: number, usedPercent: number];
type Points = Record<'latest', Pair> & Record<'earlier', Pair[]> & Record<'doubted', Pair | null>;

const toPair = ({ atMs, usedPercent }: Point): Pair => [atMs, usedPercent];
const toPoint = ([atMs, usedPercent]: Pair): Point => ({ atMs, usedPercent });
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
    earlier: earlier.map(toPoint),
    latest: toPoint(latest),
    doubted: doubted && toPoint(doubted),
  };
}

export function toRow(cycle: StoredCycle): Prisma.WindowCycleCreateManyInput {
  const { firstSeenAtMs, resetsAtMs, replacedAtMs, earlier, latest, doubted, ...window } = cycle;
  const points: Points = { earlier: earlier.map(toPair), latest: toPair(latest), doubted: doubted && toPair(doubted) };
  return {
    ...window,
    firstSeenAt: new Date(firstSeenAtMs),
    resetsAt: toDate(resetsAtMs),
    replacedAt: toDate(replacedAtMs),
    points,
  };
}
