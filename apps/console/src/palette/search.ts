import { matcher, wordsOf } from '../words.js';

/**
 * Those whose text holds every word of the search, with the closest first. A word that is exactly someone's name
 * must be there whole, so that `hold work` never offers `homework`.
 */
export function closestFirst<Item>(
  items: Item[],
  textOf: (item: Item) => string,
  { search, names }: { search: string; names: ReadonlySet<string> },
): Item[] {
  const matches = matcher(search);
  const typed = wordsOf(search);
  return items
    .filter((item) => matches(textOf(item)))
    .map((item) => {
      const words = wordsOf(textOf(item));
      return { item, inPart: typed.filter((word) => !words.includes(word)), length: words.length };
    })
    .filter(({ inPart }) => !inPart.some((word) => names.has(word)))
    .sort((one, other) => one.inPart.length - other.inPart.length || one.length - other.length)
    .map(({ item }) => item);
}
