type Key = number | string | boolean;

/** A comparator by several keys, each ascending (false first). Text compares by code unit, the same in every locale. */
export function byKeys<Item>(keysOf: (item: Item) => Key[]): (a: Item, b: Item) => number {
  return (a, b) => {
    const ours = keysOf(a);
    const theirs = keysOf(b);
    const deciding = ours.findIndex((key, index) => key !== theirs[index]);
    if (deciding < 0) return 0;
    return (ours[deciding] ?? 0) < (theirs[deciding] ?? 0) ? -1 : 1;
  };
}

/** The first of the items with the lowest score. */
export function lowest<Item>(items: readonly Item[], score: (item: Item) => number): Item | undefined {
  return items.reduce<Item | undefined>(
    (best, item) => (best === undefined || score(item) < score(best) ? item : best),
    undefined,
  );
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
