import { plainCopy, plainJson, plainText } from './plain.js';

it.each([
  ['colours', '\x1b[31mred\x1b[0m', 'red'],
  ['cursor movement', 'a\x1b[2J\x1b[Hb\rc\bd', 'abcd'],
  ['a link', '\x1b]8;;https://example.test\x07here\x1b]8;;\x07', 'here'],
  ['half an escape', 'cut\x1b', 'cut'],
  ['a change of direction', 'a\u202eb', 'ab'],
  ['nothing from ordinary text', 'Grüße\t仕事 👩‍💻\n', 'Grüße\t仕事 👩‍💻\n'],
])('strips %s', (_what, text, plain) => {
  expect(plainText(text)).toBe(plain);
});

it('makes every string in a value one line', () => {
  expect(plainCopy({ list: [{ title: 'a\n\x07b' }], count: 2 })).toEqual({ list: [{ title: 'a b' }], count: 2 });
});

it('keeps every character in JSON, and leaves no control bare', () => {
  const value = { title: '\x1b[31m\x9b\x7f\u202e' };
  expect(JSON.parse(plainJson(value))).toEqual(value);
  expect(plainJson(value)).toMatch(/^[ -~\n]*$/);
});
