import { DAY_MS, HOUR_MS } from '@leeway/protocol/durations';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
afterAll(() => fleet.stop());

it('warns once over wobbling resets and kill -9, and again after an early reset', async () => {
  const hub = await fleet.addHub();
  const machine = await hub.client.join({ key: (await hub.client.createJoinKey()).key, name: 'laptop' });
  const { token } = await hub.client.createLead({ name: 'lead' });
  const lead = hub.clientFor(token);

  const report = (usedPercent: number, resetsAtMs: number) => {
    const now = new Date().toISOString();
    const windows = [{ id: 'week', usedPercent, windowMinutes: 10_080, resetsAt: new Date(resetsAtMs).toISOString() }];
    const work = { harness: 'claude', label: 'work', identity: 'org:user', plan: 'max_20x', usable: true };
    return hub
      .clientFor(machine.token)
      .report({ sentAt: now, accounts: [{ ...work, usage: { observedAt: now, windows } }] });
  };
  const heard = async () => {
    await hub.client.runRound();
    return (await lead.wakes('me')).wakes.map(({ kind }) => kind);
  };
  const killAndStart = async () => {
    await hub.kill('SIGKILL');
    await hub.start();
  };
  const fourOClockMs = (Math.floor(Date.now() / DAY_MS) + 5) * DAY_MS + 4 * HOUR_MS;

  await report(84, fourOClockMs - 400);
  await lead.hire({ account: 'work' });
  expect(await heard()).toEqual(['run-out']);

  await killAndStart();
  await report(84, fourOClockMs + 400);
  // This time before the hub has looked at the reading.
  await killAndStart();
  await report(85, fourOClockMs + 29_000);
  expect(await heard()).toEqual(['run-out']);

  const nextResetMs = fourOClockMs + DAY_MS;
  await report(0, nextResetMs);
  expect(await heard()).toEqual(['run-out', 'recovered']);
  await report(60, nextResetMs);
  expect(await heard()).toEqual(['run-out', 'recovered', 'run-out']);
});
