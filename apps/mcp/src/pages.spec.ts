import { pageOf } from './pages.js';

it.each(['plain words ', '日本語😀', '"\n\u0001'])('pages %j within the size, and loses nothing', (part) => {
  const text = part.repeat(100);
  const pages = [];
  for (let offset = 0; offset !== undefined;) {
    const { page, nextOffset } = pageOf(text, offset, 101);
    pages.push(page);
    offset = nextOffset;
  }
  expect(pages.join('')).toBe(text);
  expect(Math.max(...pages.map((page) => Buffer.byteLength(JSON.stringify(page)) - 2))).toBeLessThanOrEqual(101);
});
