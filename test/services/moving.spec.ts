import { join } from 'node:path';
import { expectStateOf, releaseFile, RELEASES } from '../releases/release.js';
import { Fleet } from '../support/fleet.js';
import { serverDatabaseEnv } from '../support/server-database.js';

const fleet = new Fleet();
afterAll(() => fleet.stop());

it.each(RELEASES)(
  'moves a hub of release %s from the embedded database to PostgreSQL and back, whole',
  async (version) => {
    const env = await serverDatabaseEnv();
    const onServer = await fleet.addHub({ env, restore: releaseFile(version, 'backup.gz') });
    await expectStateOf(version, onServer.client);
    const backup = join(fleet.folder, `${version}.gz`);
    await onServer.output(['backup', backup]);

    const overRunningHub = await fleet.addHome('elsewhere', env).cli(['restore', backup, '--replace']);
    expect(overRunningHub).toMatchObject({ code: 1, stderr: expect.stringContaining('Stop every hub') });

    await expectStateOf(version, (await fleet.addHub({ restore: backup })).client);
  },
);
