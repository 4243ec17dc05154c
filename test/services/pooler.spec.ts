import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { throwawayCertificate } from '../harness/mocks/certificate.js';
import { expectStateOf, releaseFile, RELEASES } from '../releases/release.js';
import { Fleet } from '../support/fleet.js';
import { serverDatabaseEnv } from '../support/server-database.js';
import { PgBouncer } from '../support/services.js';

it.each(['session', 'transaction'])('works through PgBouncer in %s mode, with a private authority', async (mode) => {
  const [fleet, env, { authority, ...tls }] = [new Fleet(), await serverDatabaseEnv(), await throwawayCertificate([])];
  const pooler = await PgBouncer.start(env.LEEWAY_DATABASE_URL, mode, tls);
  try {
    const untrusting = { ...env, LEEWAY_DATABASE_URL: `${pooler.url}?sslmode=verify-full` };
    expect(await fleet.addHome('untrusting', untrusting).cli(['hub', '--port', '0'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('sslrootcert'),
    });

    const file = join(fleet.folder, 'authority.pem');
    writeFileSync(file, authority);
    const trusting = { ...env, LEEWAY_DATABASE_URL: `${untrusting.LEEWAY_DATABASE_URL}&sslrootcert=${file}` };
    const hub = await fleet.addHub({ env: trusting, restore: releaseFile(RELEASES[0], 'backup.gz') });
    await expectStateOf(RELEASES[0], hub.client);

    // The server's own zone is far from UTC, so a connection that lost its settings would move these.
    const made = await Promise.all(
      Array.from({ length: 30 }, (_, index) => hub.client.createLead({ name: `lead${index}` })),
    );
    const { leads } = await hub.client.leads();
    for (const { id } of made) {
      const { createdAt } = leads.find((lead) => lead.id === id);
      expect(Math.abs(Date.parse(createdAt) - Date.now())).toBeLessThan(3600_000);
    }
    await fleet.addMachine('pooled');
    const task = await hub.client.submitTask({ cwd: fleet.workFolder, command: ['true'] });
    expect(await hub.client.task(task.id, { waitSeconds: 50 })).toMatchObject({ status: 'done' });
    await hub.output(['backup', join(fleet.folder, 'backup.gz')]);
  } finally {
    await fleet.stop();
    await pooler.remove();
  }
});
