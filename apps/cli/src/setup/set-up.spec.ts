import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { agrees } from '../terminal/agrees.js';
import { applyChange } from './set-up.js';

it('names a file that it cannot write', async () => {
  const file = join(scratchFolder(), 'config.toml');
  mkdirSync(file);
  await expect(applyChange({ file, before: '', after: 'x' })).rejects.toThrow(`${file} cannot be written (EISDIR`);
});

it.each([
  ['\r', true],
  [' Yes\r', true],
  ['n\r', false],
  ['\x03', false],
  ['\x04', false],
])('takes %j at the terminal as %s', async (keys, expected) => {
  const [input, output] = [0, 1].map(() => Object.assign(new PassThrough(), { isTTY: true }));
  const answer = agrees(input, output, 'Make these changes?');
  input.write(keys);
  expect(await answer).toBe(expected);
});
