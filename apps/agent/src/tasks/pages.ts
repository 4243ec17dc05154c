import { LIMITS } from '@leeway/protocol';

/** A message over a megabyte closes the socket, and one state can be nearly 400 KB. */
const PAGE_BYTES = LIMITS.bodyBytes / 2;

export function inPages<Item>(items: Item[]): Item[][] {
  const pages: Item[][] = [];
  let bytes = 0;
  for (const item of items) {
    const size = Buffer.byteLength(JSON.stringify(item));
    const page = pages.at(-1);
    if (page && page.length < LIMITS.pageSize && bytes + size <= PAGE_BYTES) {
      page.push(item);
      bytes += size;
    } else {
      pages.push([item]);
      bytes = size;
    }
  }
  return pages;
}
