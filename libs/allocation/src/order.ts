type Key = number | string | boolean;

/** A comparator by several keys, each ascending (false first). Text compares by code unit, the same in every locale. */
export function byKeys<Item>(keysOf: (item: Item) => Key[]): (a: Item, b: Item) => number {
  return (a, b) => {
    const others = keysOf(b);
    for (const [index, key] of keysOf(a).entries()) {
      const other = others[index] ?? key;
      if (key !== other) return key < other ? -1 : 1;
    }
    return 0;
  };
}

/** The first of the items with the lowest score. */
export function lowest<Item>(items: readonly Item[], score: (item: Item) => number): Item | undefined {
  return items.reduce<Item | undefined>(
    (best, item) => (best === undefined || score(item) < score(best) ? item : best),
    undefined,
  );
}
