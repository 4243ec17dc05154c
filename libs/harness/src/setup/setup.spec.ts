import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '@leeway/home/user-error';
import { parse } from 'smol-toml';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { claudeChanges } from '../claude/setup.js';
import { codexChanges } from '../codex/setup.js';

const HERE = {
  command: '/usr/bin/node',
  script: '/opt/léeway "1"/leeway.js',
  serverArgs: ['mcp'],
  leewayHome: undefined,
};
const MOVED = { ...HERE, script: '/new/leeway.js', leewayHome: '/state' };

function profile(files, changes) {
  const folder = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return {
    folder,
    read: (name) => readFileSync(join(folder, name), 'utf8'),
    /** Answers with how many files changed. */
    apply(registration) {
      const changed = changes(folder, registration).filter(({ before, after }) => before !== after);
      for (const { file, after } of changed) writeFileSync(file, after);
      return changed.length;
    },
  };
}

const saved = [
  ['as it was written', (text) => text],
  ['with CRLF and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
];

describe('setup claude', () => {
  const claude = (files) => profile(files, (folder, registration) => claudeChanges(folder, '/nowhere', registration));
  const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
  const theirs = { hooks: [{ type: 'command', command: 'say done' }] };

  it.each(saved)('runs twice, follows a move and undoes itself to the byte, in a file %s', (_, save) => {
    const files = {
      '.claude.json': save(json({ name: 'Zoë 日本', mcpServers: { other: { command: 'x' } } })),
      'settings.json': save(json({ hooks: { Stop: [theirs] }, permissions: { allow: ['Read'] }, model: 'opus' })),
    };
    const { apply, read } = claude(files);
    expect([apply(HERE), apply(HERE), apply(MOVED)]).toEqual([2, 0, 2]);
    const ours = {
      hooks: [
        expect.objectContaining({
          command: expect.stringContaining('LEEWAY_HOME=/state /usr/bin/node /new/leeway.js hook wake'),
          asyncRewake: true,
        }),
      ],
    };
    expect(JSON.parse(read('settings.json').trim())).toEqual({
      hooks: { Stop: [theirs, ours], SessionStart: [ours], StopFailure: [ours] },
      permissions: { allow: ['Read', 'mcp__leeway'] },
      statusLine: expect.objectContaining({ command: expect.stringContaining('/new/leeway.js statusline') }),
      model: 'opus',
    });
    expect(Object.keys(JSON.parse(read('.claude.json').trim()).mcpServers)).toEqual(['other', 'leeway']);

    expect([apply(null), apply(null)]).toEqual([2, 0]);
    for (const [name, text] of Object.entries(files)) expect(read(name)).toBe(text);
  });

  it('makes the files that are missing, and leaves them empty', () => {
    const { apply, read } = claude({});
    expect([apply(null), apply(HERE), apply(null)]).toEqual([0, 2, 2]);
    expect(JSON.parse(read('settings.json'))).toEqual({});
  });

  it("finds the default profile's state beside its folder", () => {
    const home = scratchFolder();
    expect(claudeChanges(join(home, '.claude'), home, HERE)[0].file).toBe(join(home, '.claude.json'));
  });

  it('makes no state beside the default folder for an owner who keeps it inside', () => {
    const home = scratchFolder();
    const folder = join(home, '.claude');
    mkdirSync(folder);
    writeFileSync(join(folder, '.claude.json'), '{}');
    expect(claudeChanges(folder, home, HERE).map(({ file }) => file)).toEqual(
      ['.claude.json', 'settings.json'].map((name) => join(folder, name)),
    );
  });

  it.each([
    ['replaces', HERE, 1],
    ['takes out', null, 0],
  ])('%s the hook that 0.1.0 wrote', (_, registration, left) => {
    const released = { type: 'command', command: 'node', args: ['/old/leeway.js', 'hook', 'wake'], asyncRewake: true };
    const { apply, read } = claude({ 'settings.json': json({ hooks: { Stop: [theirs, { hooks: [released] }] } }) });
    apply(registration);
    expect(read('settings.json')).not.toContain('/old/');
    expect(JSON.parse(read('settings.json')).hooks.Stop).toHaveLength(1 + left);
  });

  it.each([
    ['hands over a wake', 'console.log("Leeway: news"); process.exit(75)', 2, 'Leeway: news\n'],
    ['says nothing when Leeway is broken', 'function (', 0, ''],
    ['does not take a complaint for a wake', 'console.error("unknown option"); process.exit(2)', 0, ''],
    ['says nothing when Node has gone', null, 0, ''],
  ])('writes a hook that %s', (_, program, status, stderr) => {
    const { apply, read, folder } = claude({ 'leeway.js': program ?? '' });
    apply({ ...HERE, command: program ? process.execPath : '/gone/node', script: join(folder, 'leeway.js') });
    const { command } = JSON.parse(read('settings.json')).hooks.Stop[0].hooks[0];
    expect(spawnSync('/bin/sh', ['-c', command], { encoding: 'utf8' })).toMatchObject({ status, stdout: '', stderr });
  });

  it.each(['{"hooks": ', '[]', '{"hooks": {"Stop": "say"}}'])('changes nothing when the settings are %s', (text) => {
    const { apply, read } = claude({ '.claude.json': '{}', 'settings.json': text });
    expect(() => apply(HERE)).toThrow(/settings\.json .* run setup again/);
    expect(read('.claude.json')).toBe('{}');
  });
});

describe('setup codex', () => {
  const codex = (text) => profile({ 'config.toml': text }, codexChanges);
  const CONFIG = '# Mine\nmodel = "gpt-6"\n\n[mcp_servers.leeway-old]\ncommand = "x" # keep\n';

  it.each(saved)('runs twice, follows a move and undoes itself to the byte, in a file %s', (_, save) => {
    const { apply, read, folder } = codex(save(CONFIG));
    expect([apply(HERE), apply(HERE), apply(MOVED)]).toEqual([1, 0, 1]);
    expect(parse(read('config.toml').trim()).mcp_servers.leeway).toMatchObject({
      args: ['/new/leeway.js', 'mcp'],
      env: { CODEX_HOME: folder, LEEWAY_HOME: '/state' },
    });
    expect([apply(null), apply(null)]).toEqual([1, 0]);
    expect(read('config.toml')).toBe(save(CONFIG));
  });

  it('keeps what was added after it', () => {
    const { apply, read, folder } = codex(CONFIG);
    const later = '\n# Later\n[projects."/code"]\ntrust_level = "trusted"\n';
    apply(HERE);
    writeFileSync(join(folder, 'config.toml'), read('config.toml') + later);
    apply(null);
    expect(read('config.toml')).toBe(CONFIG + later);
  });

  it.each([
    ['model = ', 'cannot be read'],
    ['mcp_servers = { other = { command = "x" } }\n', 'cannot edit safely'],
  ])('refuses %j', (text, words) => {
    expect(() => codex(text).apply(HERE)).toThrow(words);
  });
});

it('names a file that it cannot read, without a stack', () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'config.toml'));
  expect(() => codexChanges(folder, HERE)).toThrow(UserError);
});
