import { LIMITS } from '@leeway/protocol';
import { inPages } from './pages.js';

describe('pages', () => {
  it.each([
    ['many small states', Array.from({ length: 1201 }, (_, index) => String(index))],
    ['the longest results', Array.from({ length: 5 }, () => '\u0001'.repeat(LIMITS.resultCharacters))],
  ])('carry %s in order, each within what one message may hold', (_, items) => {
    const pages = inPages(items);
    expect(pages.flat()).toEqual(items);
    for (const page of pages) {
      expect(page.length).toBeLessThanOrEqual(LIMITS.pageSize);
      expect(JSON.stringify(page).length).toBeLessThan(1_000_000);
    }
  });
});
