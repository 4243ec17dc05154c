import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { scratchFolder } from '../../../test/support/scratch.js';
import { readConfig } from './config.js';
import { editConfig } from './config-edit.js';
import { homePaths } from './paths.js';

function homeWith(text?: string) {
  const env = { HOME: scratchFolder() };
  const { root, config: file } = homePaths(env);
  if (text !== undefined) {
    mkdirSync(root);
    writeFileSync(file, text);
  }
  return { env, file };
}

const AS_SAVED = '\uFEFF{\r\n  // Mine\r\n  "allowedFolders": [\r\n    "~/My Projets/café"\r\n  ],\r\n}\r\n';

describe('reading the config', () => {
  it.each([undefined, '', '// Nothing yet\n', '{}'])('runs nothing when the file holds %j', (text) => {
    const defaults = { allowedFolders: [], allowCommands: false, maxPermission: 'edit', endpoints: {} };
    expect(readConfig(homeWith(text).env)).toMatchObject(defaults);
  });

  it('takes a byte-order mark, CRLF, comments, a trailing comma, ~ and spaces', () => {
    const { env } = homeWith(AS_SAVED);
    expect(readConfig(env).allowedFolders).toEqual([`${env.HOME}/My Projets/café`]);
  });

  it('takes a loopback endpoint to be a model on this machine, unless told otherwise', () => {
    const [here, far] = ['http://localhost:11434/v1', 'https://models.example/v1'].map((url) => ({ url, model: 'm' }));
    const { env } = homeWith(JSON.stringify({ endpoints: { here, far, tunnel: { ...here, local: false } } }));
    expect(Object.values(readConfig(env).endpoints).map(({ local }) => local)).toEqual([true, false, false]);
  });

  it.each([
    ['{"allowCommands":"yes"}', ': allowCommands: expected boolean, received string.'],
    ['{"allowedFolders":["/a","code"]}', ': allowedFolders[1]: expected a path that starts with / or ~/.'],
    ['{"limits":{"memory":1}}', ': limits.memory is not a known key.'],
    ['{"maxPermission":"all"}', ': maxPermission: expected one of "read-only"|"edit"|"full".'],
    ['{"endpoints":{"a":{"url":"localhost","model":"m"}}}', ': endpoints.a.url: expected an http or https URL.'],
    ['{"planner":{"endpoint":"none"}}', ': planner.endpoint: expected the name of one of the endpoints.'],
    ['{"version":2}', ': version: expected 1; a later one needs a newer Leeway.'],
    ['[]', ': the whole file: expected object, received array.'],
    ['{\n"allowCommands": true\n"passEnv": []}', ', line 3: comma expected.'],
  ])('names the file, the key and what was expected in %j', (text, words) => {
    const { env, file } = homeWith(text);
    expect(() => readConfig(env)).toThrow(file + words);
  });
});

describe('editing the config', () => {
  it('makes a private file where there was none', async () => {
    const { env, file } = homeWith();
    await editConfig(env, { allow: ['/a', '/a/'], allowCommands: true, projects: { app: '/b', none: null } });
    expect(readConfig(env)).toMatchObject({ allowedFolders: ['/a'], allowCommands: true, projects: { app: '/b' } });
    expect(statSync(file).mode & 0o777).toBe(0o600);
  });

  it("keeps the owner's comments, spelling and line endings", async () => {
    const { env, file } = homeWith(AS_SAVED);
    await editConfig(env, { allow: ['/a', `${env.HOME}/My Projets/café`] });
    expect(readFileSync(file, 'utf8')).toBe(AS_SAVED.slice(1).replace('café"', 'café",\r\n    "/a"'));
  });

  it.each(['["/a", "/b"]', '["/b","/a"]', '["/a","/b","/a",]'])('takes a folder out of %s', async (list) => {
    const { env } = homeWith(`{"allowedFolders": ${list}}`);
    expect((await editConfig(env, { disallow: ['/a'] })).allowedFolders).toEqual(['/b']);
    expect((await editConfig(env, { disallow: ['/b'] })).allowedFolders).toEqual([]);
  });

  it('leaves a file with a mistake in it as it is', async () => {
    const { env, file } = homeWith('{"allowedFolders": [');
    await expect(editConfig(env, { allow: ['/a'] })).rejects.toThrow(/line 1/);
    expect(readFileSync(file, 'utf8')).toBe('{"allowedFolders": [');
  });
});
