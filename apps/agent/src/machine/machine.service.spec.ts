import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../../../test/support/eventually.js';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { type RunningAgent, startAgent } from '../main.js';
import { ManualClock } from '../platform/manual-clock.fixture.js';
import { Problems } from '../platform/problems.js';
import { MachineService } from './machine.service.js';

let running: RunningAgent;
afterEach(() => running.stop());

async function start(config: object, sample: string) {
  const home = scratchFolder();
  const sampleFile = join(home, 'sample.json');
  writeFileSync(sampleFile, sample);
  writeFileSync(join(home, 'config.json'), JSON.stringify({ sampleFile, ...config }));
  const clock = new ManualClock();
  running = await startAgent({ env: { HOME: home, LEEWAY_HOME: home, PATH: '' }, bundleFolder: home, clock });
  return { machine: running.app.get(MachineService), problems: running.app.get(Problems), clock, sampleFile };
}

it('cuts the sample to the owner’s caps, and takes the owner’s ceiling', async () => {
  const { machine } = await start({ limits: { processors: 3, memoryMiB: 4096, ceiling: 20 } }, '\uFEFF{}');
  expect(machine.state()).toMatchObject({
    sample: { processors: 3, memoryMiB: 4096, availableMiB: 4096 },
    ceiling: 20,
  });
});

it('says so when a cap leaves no room for anything', async () => {
  const { problems } = await start({ limits: { memoryMiB: 500 } }, '{}');
  expect(problems.all.join()).toContain('No task can start: Leeway may use 500 MiB here, and keeps 512 MiB free.');
});

it('holds work while it cannot measure, says why, and carries on once it can', async () => {
  const { machine, problems, clock, sampleFile } = await start({}, '{"load": "high"}');
  const becomes = (heldBy: string | null) =>
    eventually(async () => {
      await clock.advance(1000);
      expect(machine.room().heldBy).toBe(heldBy);
    });
  await becomes('not-measured');
  expect(problems.all.join()).toMatch(/sample\.json is not a sample: .* at load/);

  writeFileSync(sampleFile, '{"load": 2}');
  await becomes('cpu');
  expect(problems.all.join()).not.toContain('sample');
});
