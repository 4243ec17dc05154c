import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { homePaths } from '@leeway/home/paths';
import { writeJson } from '@leeway/simulation';
import { eventually } from '../support/eventually.js';
import { scratchFolder } from '../support/scratch.js';

/** run.sh installs into these, since only it may reach the package registry. */
const INSTALLS = [
  ['package-global/bin', 'this-node'],
  ['package-global/bin', 'lts-node'],
  ['package-local/node_modules/.bin', 'this-node'],
  ['git-global/bin', 'this-node'],
  ['git-local/node_modules/.bin', 'this-node'],
];

it('ships an SBOM and a notice for what its bundles hold', () => {
  const shipped = (file) =>
    readFileSync(join(process.env.LEEWAY_TEST_INSTALLS, 'package-local/node_modules/leeway/dist', file), 'utf8');
  const { components } = JSON.parse(shipped('sbom.cdx.json'));
  const names = components.map(({ group, name }) => (group ? `${group}/${name}` : name));
  const hubAgentAndConsole = ['@electric-sql/pglite', 'systeminformation', 'react-dom', '@fontsource-variable/inter'];
  expect(names).toEqual(expect.arrayContaining(hubAgentAndConsole));
  expect(names).not.toContain('jest');
  const notices = shipped('licences.txt');
  expect(names.filter((name, index) => !notices.includes(`${name} ${components[index].version} (`))).toEqual([]);
  const withoutText = notices.split(/^-{80}$/m).filter((notice) => /^\S+ \S+ \((?!Unlicense).*\)$/.test(notice.trim()));
  expect(withoutText).toEqual([]);
  expect(notices).toContain('PostgreSQL Global Development Group');
  expect(notices).toContain('SIL OPEN FONT LICENSE');
});

describe.each(INSTALLS)('leeway in %s, on %s', (folder, node) => {
  const PATH = `${join(process.env.LEEWAY_TEST_INSTALLS, node)}:/usr/bin:/bin`;
  const bin = join(process.env.LEEWAY_TEST_INSTALLS, folder, 'leeway');
  const home = join(scratchFolder(), 'a home');
  // An idle machine's sample, so that the task does not wait for a busy one.
  const sampleFile = join(home, 'sample.json');
  writeJson(sampleFile, {});
  writeJson(homePaths({ HOME: home }).config, { sampleFile });
  const place = { cwd: home, env: { HOME: home, PATH, TMPDIR: process.env.TMPDIR } };

  /** Runs a verb that serves, until the check of what it printed is done. */
  async function whileServing(args, check) {
    const server = spawn(bin, args, place);
    let printed = '';
    for (const stream of [server.stdout, server.stderr]) stream.on('data', (text) => (printed += text));
    const exited = once(server, 'exit');
    try {
      await eventually(() => expect(printed).toMatch(/http:\S+#key=/));
      await check(/http:\/\/[^/]+/.exec(printed)[0], () => printed);
    } finally {
      server.kill();
    }
    expect(await exited).toEqual([0, null]);
  }

  it('migrates, serves the console, runs a task and speaks MCP', () =>
    whileServing(['up', '--port', '0', '--allow', home, '--allow-commands'], async (url) => {
      const script = /src="(\/assets\/[^"]+)"/.exec(await (await fetch(url)).text())[1];
      expect((await fetch(url + script)).headers.get('content-type')).toContain('javascript');

      execFileSync(bin, ['run', '--wait', '--', 'sh', '-c', 'echo installed > proof'], {
        ...place,
        stdio: 'pipe',
        timeout: 120_000,
      });
      expect(readFileSync(join(home, 'proof'), 'utf8')).toBe('installed\n');

      const mcp = new Client({ name: 'install-test', version: '1' });
      await mcp.connect(new StdioClientTransport({ command: bin, args: ['mcp'], ...place }));
      const ranking = await mcp.callTool({ name: 'worker_accounts', arguments: {} });
      await mcp.close();
      expect(ranking.structuredContent).toMatchObject({ accounts: [] });
    }));

  // The demo takes the longest, and a local install holds the same files.
  if (folder.includes('global'))
    it('runs the demo', () =>
      whileServing(['demo', '--port', '0'], (_url, printed) =>
        eventually(() => expect(printed()).toMatch(/simulated/i)),
      ));
});
