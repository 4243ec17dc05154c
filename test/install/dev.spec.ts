import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { eventually } from '../support/eventually.js';
import { scratchFolder } from '../support/scratch.js';

const checkout = scratchFolder();
let dev;
let printed = '';
const count = (pattern) => printed.match(pattern)?.length ?? 0;

beforeAll(async () => {
  for (const path of ['apps', 'libs', 'scripts', 'nest-cli.json', 'package.json', 'tsconfig.json'])
    cpSync(path, join(checkout, path), { recursive: true });
  for (const path of ['dist', 'node_modules']) symlinkSync(resolve(path), join(checkout, path));
  dev = spawn(process.execPath, ['--import', 'tsx', 'scripts/dev.ts'], { cwd: checkout });
  for (const stream of [dev.stdout, dev.stderr]) stream.on('data', (text) => (printed += text));
  await eventually(() => expect(printed).toContain('#key='), 170_000);
});

afterAll(async () => {
  const exited = once(dev, 'exit');
  dev.kill('SIGINT');
  expect(await exited).toEqual([0, null]);
});

it('serves the console with hot reload, over a simulated fleet', async () => {
  const [, page, key] = /(http:\S+)\/#key=(\S+)/.exec(printed);
  expect(await (await fetch(page)).text()).toContain('/@react-refresh');
  const json = { 'content-type': 'application/json', origin: page };
  const signIn = await fetch(`${page}/v1/sign-ins`, { method: 'POST', headers: json, body: JSON.stringify({ key }) });
  const headers = { authorization: `Bearer ${(await signIn.json()).token}` };
  const { machines } = await (await fetch(`${page}/v1/machines`, { headers })).json();
  expect(machines.filter(({ connected }) => connected)).toHaveLength(3);
});

it.each([
  ['hub', /The hub is running/g, 1],
  ['agent', /The agent is running/g, 3],
])('restarts each %s when its source changes', async (app, started, processes) => {
  appendFileSync(join(checkout, `apps/${app}/src/main.ts`), `console.log('A changed ${app}');\n`);
  await eventually(() => expect(count(started)).toBe(2 * processes));
  expect(count(new RegExp(`A changed ${app}`, 'g'))).toBe(processes);
});
