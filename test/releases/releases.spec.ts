import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { taskRequestSchema } from '@leeway/protocol';
import { eventually } from '../support/eventually.js';
import { Fleet } from '../support/fleet.js';
import { FleetMachine } from '../support/fleet-member.js';
import { breaks } from './breaks.js';
import { contractOf } from './contract.js';
import { expectStateOf, releaseFile, releaseJson, RELEASES } from './release.js';

describe.each(RELEASES)('release %s', (version) => {
  const fleet = new Fleet();
  beforeAll(() => fleet.addHub({ restore: releaseFile(version, 'backup.gz') }));
  afterAll(() => fleet.stop());

  it('has its backup opened whole', () => expectStateOf(version, fleet.hub.client));

  it('has a request for each task that could be submitted again, and its decision on its last attempt', async () => {
    const { client } = fleet.hub;
    for (const { id, title, machine } of (await client.tasks()).tasks) {
      const { request, prompt, command } = await client.task(id);
      // A request that gave no title has none.
      const asked = { title, ...taskRequestSchema.parse(request) };
      expect(asked).toMatchObject({ title, ...(prompt ? { prompt } : { command }) });
      if (machine)
        expect((await client.placement(id)).candidates).toContainEqual(
          expect.objectContaining({ verdict: 'chosen', machine }),
        );
    }
  });

  it('has each account given a name of its own', async () => {
    const names = (await fleet.hub.client.workerAccounts()).accounts.map(({ name }) => name);
    expect(names).not.toHaveLength(0);
    expect(names).toEqual([...new Set(names)].filter(Boolean));
  });

  it('has its embedded database opened by the same major version of PostgreSQL', () => {
    expect(readFileSync(join(fleet.hub.paths.hubFolder, 'database/PG_VERSION'), 'utf8').trim()).toBe('19');
  });

  it('has its config, link and journal taken up where they were', async () => {
    const laptop = new FleetMachine(join(fleet.folder, 'laptop'), fleet);
    cpSync(releaseFile(version, 'home'), laptop.paths.root, { recursive: true });
    laptop.configure(releaseJson(version, 'home/config.json'));
    laptop.pointAt(fleet.hub.url);
    await laptop.start();

    const { client } = fleet.hub;
    const { ending, queued } = releaseJson(version, 'state.json');
    await eventually(async () => expect(await client.task(queued)).toMatchObject({ status: 'done' }));
    expect(await client.task(ending)).toMatchObject({ status: 'failed', exitCode: 3 });
    expect((await client.log(ending)).text).toContain('unheard');
  });

  it('has lost no route, field, tool or flag', async () => {
    for (const [name, now] of Object.entries(await contractOf(fleet.hub))) {
      expect(breaks(releaseJson(version, `${name}.json`), now, name)).toEqual([]);
    }
  });
});

describe('the check for breaks', () => {
  const released = { requestBody: { properties: { title: { maxLength: 5 } } }, answer: { enum: ['a', 'b'] } };

  it.each([
    [{ more: 1, answer: { enum: ['c', 'b', 'a'] }, requestBody: { properties: { title: { maxLength: 9 } } } }, []],
    [{ answer: { enum: ['a'] } }, ['.answer.enum lost "b"']],
    [{ requestBody: { properties: {} } }, ['.requestBody.properties.title was {"maxLength":5}']],
    [{ requestBody: { properties: { title: { maxLength: 4 } } } }, ['.requestBody.properties.title.maxLength was 5']],
    [{ requestBody: { ...released.requestBody, required: ['title'] } }, ['.requestBody now requires title']],
  ])('finds in %j: %j', (change, found) => {
    expect(breaks(released, { ...released, ...change })).toEqual(found);
  });
});
