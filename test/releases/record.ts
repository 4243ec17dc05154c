// `npm run release:record` keeps what this version stores and promises, for every later one to be tested against.
import { VERSION } from '@leeway/home/version';
import { scripted } from '@leeway/simulation';
import assert from 'node:assert';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { contractOf } from './contract.js';
import { lastingStateOf } from './release.js';

/** It exists wherever the fixtures are opened. */
const FOLDER = '/usr';
const TEN_YEARS = 3650;
const ENDS_AFTER_SECONDS = 10;

const release = resolve('test/fixtures/releases', VERSION);
const save = (name: string, value: unknown) => writeFileSync(join(release, name), `${JSON.stringify(value)}\n`);
assert.ok(mkdirSync(release, { recursive: true }), `${VERSION} is recorded already. Raise the version first.`);

const fleet = new Fleet();
try {
  const hub = await fleet.addHub({ env: { LEEWAY_OWNER_TOKEN: 'made-up-owner-token' } });
  const { client } = hub;
  for (const [name, contract] of Object.entries(await contractOf(hub))) save(`${name}.json`, contract);

  const retention = { historyDays: TEN_YEARS, logDays: TEN_YEARS, taskDays: TEN_YEARS };
  await client.changeSettings({
    retention,
    usage: { runOutWarningHours: 6 },
    roles: { reviewer: { harness: 'codex' } },
  });
  fleet.addAccount('work');
  fleet.addAccount('spare', { harness: 'codex' });
  const laptop = await fleet.addMachine('laptop', {
    accounts: ['work', 'spare'],
    config: { allowedFolders: [FOLDER] },
  });
  await client.hold('spare', { reason: 'Für später' });
  await client.changePolicy('work', { keepBackPercent: 5 });
  const lead = await client.createLead({ name: 'reviewer' });
  const done = await hub
    .clientFor(lead.token)
    .submitTask({ cwd: FOLDER, prompt: scripted('Explain 東京', { seconds: 0 }) });
  await client.task(done.id, { waitSeconds: 60 });
  await client.runRound();

  // The journal gets one attempt that ends while the hub is away, and one that is still queued.
  const command = (script: string) =>
    client.submitTask({ cwd: FOLDER, command: ['sh', '-c', script], touches: ['same'] });
  const ending = await command(`sleep ${ENDS_AFTER_SECONDS}; echo unheard; exit 3`);
  await eventually(async () => assert.equal((await client.task(ending.id)).status, 'running'));
  const queued = await command('echo resumed');
  await eventually(async () => assert.equal((await client.task(queued.id)).waiting?.reason, 'conflict'));
  await laptop.kill('SIGTERM');
  await hub.output(['backup', join(release, 'backup.gz')]);
  save('state.json', { ...(await lastingStateOf(client, done.id, lead.id)), ending: ending.id, queued: queued.id });

  await sleep(ENDS_AFTER_SECONDS * 1000 + 1000);
  for (const name of ['agent', 'link.json'])
    cpSync(join(laptop.paths.root, name), join(release, 'home', name), { recursive: true });
  const { sampleFile, ...config } = JSON.parse(readFileSync(laptop.paths.config, 'utf8'));
  save('home/config.json', config);
  console.log(`Recorded ${readdirSync(release).join(', ')} in ${release}`);
} finally {
  await fleet.stop();
}
