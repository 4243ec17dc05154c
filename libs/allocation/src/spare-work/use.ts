import type { Run } from '../cost.js';
import { boundsModel } from '../models.js';
import { sum } from '../order.js';
import { isSameCycle, type WindowNow } from '../windows.js';

/** By kind of window: how many points of the latest reading are put down to spare work. */
export type SpareUsed = Partial<Record<string, number>>;

export interface Interval {
  before: WindowNow[];
  after: WindowNow[];
  runs: Run[];
  /** The average seat's hours that these runs come to between the two readings. */
  hoursOf: (run: Run) => number;
}

/** Each rise is shared among the seats that ran. Use outside Leeway meanwhile cannot be told from theirs. */
export function spareUsedAfter(spareUsed: SpareUsed, { before, after, runs, hoursOf }: Interval): SpareUsed {
  const entries = after.map((window): [string, number] => {
    const earlier = before.find(({ kind }) => kind === window.kind);
    const used = window.usedPercent ?? 0;
    const isSame = earlier !== undefined && isSameCycle(earlier, window);
    const bounded = runs.filter(({ model }) => boundsModel(window.model, model));
    const share = sum(bounded.filter(({ isSpare }) => isSpare).map(hoursOf)) / (sum(bounded.map(hoursOf)) || 1);
    const [carried, from] = isSame ? [spareUsed[window.kind] ?? 0, earlier.usedPercent ?? used] : [0, 0];
    return [window.kind, Math.min(used, carried + share * (used - from))];
  });
  return Object.fromEntries(entries.filter(([, percent]) => percent > 0));
}
