import { spawnSync } from 'node:child_process';
import { z } from 'zod';
import { JsonText } from '../setup/json-text.js';
import { setStatusLine } from './status-line-setup.js';

const leeway = (statusLine?) => ({ command: 'echo', script: 'leeway.js', serverArgs: [], statusLine });
const theirs = `read -r text; echo "it's $text" # mine`;

function after(text, ...registrations) {
  const settings = new JsonText('settings.json', text, z.object({}));
  for (const registration of registrations) setStatusLine(settings, registration);
  return settings;
}
/** A command that exits without reading its input breaks the pipe, which is no failure. */
const shown = (settings) =>
  spawnSync('sh', ['-c', settings.get(['statusLine', 'command'])], { input: '{}', encoding: 'utf8' }).stdout;

it('adds a status line where there is none, unless that is declined', () => {
  expect(shown(after('{}', leeway()))).toBe('leeway.js statusline\n');
  expect(after('{}', leeway(false)).get([])).toEqual({});
  expect(after('{}', leeway(), null).get([])).toEqual({});
});

it("keeps the owner's own: untouched, or on request above Leeway's until that is undone", () => {
  const text = JSON.stringify({ statusLine: { type: 'command', command: theirs, padding: 1 } }, null, 2);
  expect(after(text, leeway()).text).toBe(text);
  expect(shown(after(text, leeway(true), leeway(), leeway(true)))).toBe("it's {}\nleeway.js statusline\n");
  expect(after(text, leeway(true), null).text).toBe(text);
});
