import { readableLog } from './log-text.js';

it.each([
  ['10%\r50%\r100%\ndone\n', '100%\ndone\n'],
  ['one\r\ntwo\r\n', 'one\ntwo\n'],
  ['\x1b[31mworking\x1b[0m\r', 'working'],
])('shows %j as %j', (text, shown) => expect(readableLog(text)).toBe(shown));
