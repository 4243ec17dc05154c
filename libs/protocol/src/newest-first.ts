/** For showing a list that the hub pages by id. */
export function newestFirst<Item extends { createdAt: string }>(items: Item[]): Item[] {
  return items.toSorted((one, other) => other.createdAt.localeCompare(one.createdAt));
}
