import { HOUR_MS } from '@leeway/protocol';
import { startWarnedFleet } from '../wakes/warned-fleet.fixture.js';
import { QuotaReports } from './quota-reports.js';

let fleet;
beforeAll(async () => (fleet = await startWarnedFleet()));
afterAll(() => fleet.hub.stop());

/** Reads the account at the start and end of each working day. The scene's weeks open on a Monday morning. */
function office({ read, window }) {
  const { clock } = fleet.hub;
  const startMs = clock.nowMs();
  const readAt = (hour, usedPercent) => {
    clock.advance(startMs + hour * HOUR_MS - clock.nowMs());
    return read('work', window(usedPercent, 168 * (Math.floor(hour / 168) + 1)));
  };
  async function work(week, days, percentADay) {
    for (let day = 0; day < days; day++) {
      await readAt(168 * week + 24 * day + 0.5, Math.min(100, day * percentADay));
      await readAt(168 * week + 24 * day + 10, Math.min(100, (day + 1) * percentADay));
    }
  }
  return { readAt, work };
}

it('follows the rhythm of finished weeks, unless told not to, and says how each warning turned out', async () => {
  const { hub } = fleet;
  const scene = fleet.scene();
  const since = hub.clock.now();
  const { readAt, work } = office(scene);
  const runsOutAt = async () => (await hub.owner.usage()).accounts[0].runsOutAt;
  const atRisk = async () => (await hub.owner.runRound()).atRisk;
  for (const week of [0, 1]) {
    await work(week, 5, 10);
    await readAt(168 * week + 167, 50);
  }

  await work(2, 5, 16);
  expect([await atRisk(), await runsOutAt()]).toEqual([[], null]);
  expect((await hub.owner.weekAhead()).accounts).toMatchObject([{ basis: 'rhythm', runsOutAt: null }]);
  await hub.owner.changeSettings({ forecast: { rhythm: false } });
  expect(await atRisk()).toMatchObject([{ kind: 'run-out' }]);
  expect(await runsOutAt()).not.toBeNull();
  await hub.owner.changeSettings({ forecast: { rhythm: true } });

  await work(3, 2, 35);
  const round = await hub.owner.runRound();
  expect(round.atRisk).toMatchObject([{ words: expect.stringContaining('in its last 3 weeks') }]);
  expect(round.harnesses).toMatchObject([{ harness: 'claude', lasts: false }]);
  expect((await hub.owner.history('work')).windows[0].forecast.basis).toBe('rhythm');
  await readAt(168 * 3 + 58, 100);

  const report = await hub.get(QuotaReports).between(since, hub.clock.now());
  expect(report.accounts).toMatchObject([{ expiredPercent: 50 + 50 + 20, resetEarlyPercent: 0, sparePercent: 0 }]);
  expect(report.warnings.slice(-2)).toMatchObject([
    { outcome: 'lasted', usedPercent: 80 },
    { outcome: 'ran-out', words: expect.stringMatching(/^work's week ran out .* after the warning$/) },
  ]);
  const later = await hub.get(QuotaReports).between(hub.clock.now(), new Date(hub.clock.in(HOUR_MS)));
  expect(later).toEqual({ accounts: [], warnings: [] });
});
