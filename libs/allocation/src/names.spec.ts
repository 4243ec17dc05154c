import { defaultName } from './names.js';

it.each([
  ['work', 'ada@acme.test', {}, 'work'],
  ['default', 'Ada@acme.test', {}, 'ada'],
  ['default', null, {}, 'claude'],
  ['default', null, { claude: 'claude', 'claude-2': 'claude' }, 'claude-3'],
  ['default', 'ada@acme.test', { ada: 'codex' }, 'ada-claude'],
  ['default', 'ada@acme.test', { ada: 'claude' }, 'ada-acme'],
  ['Work', 'ada@acme.test', { work: 'claude' }, 'Work-ada'],
  ['default', '"<\n>"@acme.test', {}, 'claude'],
])('the profile %s of %j, beside %j, is named %s', (label, email, taken, name) => {
  expect(
    defaultName(
      { harness: 'claude', label, email },
      new Map(Object.entries(taken).map(([key, harness]) => [key, { harness }])),
    ),
  ).toBe(name);
});
