import { HOUR_MS, MINUTE_MS } from '@leeway/protocol';
import { startTestHub } from '../hub.fixture.js';

let hub;
beforeAll(async () => (hub = await startTestHub()));
afterAll(() => hub.stop());

const scrape = async () =>
  (await hub.request('GET', '/metrics')).body.split('\n').filter((line) => line.startsWith('leeway_'));

it('is healthy and ready without a token', async () => {
  for (const path of ['/healthz', '/readyz']) {
    expect(await hub.request('GET', path, { token: null })).toMatchObject({ status: 200, body: { status: 'ok' } });
  }
});

it('has no account series while it has no account', async () => {
  expect((await scrape()).filter((line) => line.startsWith('leeway_account'))).toEqual([]);
});

it('gives Prometheus each known figure, with labels kept as text', async () => {
  const { client } = await hub.link('laptop');
  const windows = [{ id: 'week', usedPercent: 70, windowMinutes: 10080, resetsAt: hub.clock.in(144 * HOUR_MS) }];
  await client.report({
    accounts: [
      {
        harness: 'claude',
        identity: 'a',
        label: 'say "hi"',
        plan: 'max_5x',
        usage: { observedAt: hub.clock.in(-2 * MINUTE_MS), windows },
      },
      { harness: 'codex', identity: 'b', label: 'unread' },
    ],
  });
  const agent = await (await hub.link('idle')).connect();
  await agent.ask('report', {
    offer: { folders: ['/work'], projects: [], commands: true, harnesses: [], endpoints: [], maxPermission: 'edit' },
  });
  await hub.owner.changeMachine('idle', { draining: true });
  await hub.owner.submitTask({ cwd: '/work', command: ['true'] });

  const lines = await scrape();
  const valuesOf = (name) =>
    lines.filter((line) => line.startsWith(`${name}{`)).map((line) => Number(line.split(' ').at(-1)));
  expect(valuesOf('leeway_account_spare_per_day')).toEqual([expect.closeTo(-0.65, 2)]);
  expect(valuesOf('leeway_account_used_ratio')).toEqual([0.7]);
  expect(valuesOf('leeway_account_reading_age_seconds')).toEqual([120]);
  expect(lines[0]).toContain('account="say \\"hi\\""');
  expect(lines).toEqual(
    expect.arrayContaining(['leeway_tasks_waiting{reason="machine"} 1', 'leeway_machines{status="online"} 2']),
  );
});

it('documents bodies and answers from their schemas', async () => {
  const { paths } = (await hub.request('GET', '/v1/openapi.json')).body;
  expect(JSON.stringify(paths['/v1/hires'].post.requestBody)).toContain('"role"');
  expect(JSON.stringify(paths['/v1/worker-accounts'].get.responses[200])).toContain('"sparePerDay"');
  expect(paths['/v1/worker-accounts'].get.parameters).toMatchObject([{ name: 'machine', in: 'query' }]);
});
