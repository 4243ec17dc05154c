import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { lockFolder } from '@leeway/home/lock';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { ManualClock } from '../platform/manual-clock.fixture.js';
import { commandInterpreter } from './interpreters.js';
import { SupervisedRun } from './supervised-run.js';
import { RunFolder } from './run-folder.js';

const unheard = { event() {}, log() {}, process() {} };

it.each([
  ['a moment ago', 200, 'SIGTERM'],
  ['an hour ago', 3_600_000, 'SIGINT'],
])("ends a dead supervisor's group only if it was just seen: last seen %s", async (_, pauseMs, endedBy) => {
  const inGroup = spawn('sleep', ['170'], { detached: true });
  const exited = once(inGroup, 'exit');
  const [path, clock] = [scratchFolder(), new ManualClock(0)];
  const [folder, supervisor] = [new RunFolder(path), lockFolder(path)!];
  writeFileSync(folder.file('pid'), `${inGroup.pid}\n`);
  const run = new SupervisedRun(folder, commandInterpreter('sleep'), () => false, clock, unheard);
  run.poll();

  supervisor.release();
  await clock.advance(pauseMs);
  if (run.poll()) inGroup.kill('SIGINT');

  expect(await exited).toEqual([null, endedBy]);
});
