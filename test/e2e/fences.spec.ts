import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
const [real, link] = ['employers', 'link'].map((name) => join(fleet.workFolder, name));
let machine;

beforeAll(async () => {
  mkdirSync(real);
  symlinkSync(real, link);
  await fleet.addHub();
  fleet.addAccount('employer', { plan: 'pro' });
  fleet.addAccount('personal', { plan: 'max_20x' });
  machine = await fleet.addMachine('laptop', { accounts: ['employer', 'personal'] });
});
afterAll(() => fleet.stop());

it('takes ~ for the home folder, stores both ends of a link, and mentions --exclusive', async () => {
  const { stdout, stderr } = await fleet.hub.cli(['policy', 'employer', '--folder', '~/work', '--folder', link]);
  expect(stderr).toContain('add --exclusive');
  expect(stdout.replace(/\s+/g, ' ')).toContain(`only in ${fleet.hub.folder}/work, ${link}, ${real}`);
});

it('launches only on the fenced account, though the fence names the folder by a link', async () => {
  await fleet.hub.client.changePolicy('employer', { folders: [link], exclusive: true });
  const launch = () => machine.cli(['launch', 'claude'], { cwd: real });
  expect((await launch()).code).toBe(0);
  await fleet.hub.client.hold('employer');
  expect(await launch()).toMatchObject({ code: 1, stderr: expect.stringContaining('only for accounts fenced to it') });
  expect(fleet.vendor.calls('interactive').map(({ account }) => account)).toEqual(['employer']);
});

it('has the machine refuse a task that the hub, which cannot follow the link, gave another account', async () => {
  const { id } = await fleet.hub.client.submitTask({ cwd: real, prompt: 'Explain the build' });
  expect(await fleet.hub.client.task(id, { waitSeconds: 50 })).toMatchObject({
    status: 'failed',
    reason: expect.stringContaining('is closed to personal'),
  });
  expect(fleet.vendor.calls('run')).toEqual([]);
});

it('opens a session only while its account may see the work, and still has its profile', async () => {
  const { client } = fleet.hub;
  const cwd = join(fleet.workFolder, 'later');
  mkdirSync(cwd);
  const { id } = await client.submitTask({ cwd, prompt: 'Explain the build' });
  expect(await client.task(id, { waitSeconds: 50 })).toMatchObject({ status: 'done' });
  const open = () => machine.cli(['open', id], { env: { LEEWAY_TOKEN: fleet.hub.credentials.token } });
  const refused = (why) => ({ code: 1, stderr: expect.stringContaining(why) });

  await client.changePolicy('employer', { folders: [cwd] });
  expect(await open()).toMatchObject(refused('only for accounts fenced to it'));
  await client.changePolicy('employer', { folders: [link] });
  expect((await open()).code).toBe(0);
  machine.signIn('employer', 'personal');
  expect(await open()).toMatchObject(refused('has been signed in to another account'));
  expect(fleet.vendor.calls('interactive').map(({ account }) => account)).toEqual(['employer', 'personal']);
});
