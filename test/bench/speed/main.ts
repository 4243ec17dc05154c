// npm run bench [-- ROW...]: the built product beside its peers. docs/benchmarks.md explains each row.
import { cpus, loadavg, totalmem } from 'node:os';
import { describe, fallsShort, rounded } from './figures.js';
import { idle } from './idle.js';
import { fiveThousandMachines, thousandMachines } from './large-fleet.js';
import { longChain, longLine, shortCommands } from './line.js';
import { missing } from './peers.js';
import { rankingRate } from './ranking-rate.js';
import { Rig, type Row } from './row.js';
import { statusLineTime } from './status-line.js';
import { taskStart } from './task-start.js';
import { usageTime } from './usage-time.js';
import { worktreeTrip } from './worktree-trip.js';

const ROWS: Record<string, Row> = {
  run: taskStart,
  commands: shortCommands,
  line: longLine,
  chain: longChain,
  accounts: rankingRate,
  usage: usageTime,
  statusline: statusLineTime,
  worktree: worktreeTrip,
  idle,
  fleet: thousandMachines,
  'fleet-5000': fiveThousandMachines,
};
const ROW_DEADLINE_MS = 5 * 60_000;

async function measure(row: Row): Promise<void> {
  const rig = new Rig();
  const giveUp = (why: unknown): void => {
    console.error(why);
    void rig.stop().finally(() => process.exit(1));
  };
  const deadline = setTimeout(giveUp, ROW_DEADLINE_MS, 'The row took too long.');
  const endings = ['SIGINT', 'SIGTERM', 'unhandledRejection'];
  for (const ending of endings) process.on(ending, giveUp);
  try {
    for await (const figure of row.measure(rig)) {
      console.log(describe(figure));
      if (fallsShort(figure)) process.exitCode = 1;
    }
  } finally {
    clearTimeout(deadline);
    await rig.stop();
    for (const ending of endings) process.off(ending, giveUp);
  }
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(ROWS);
const problems = new Set(
  names.flatMap((name) =>
    Object.hasOwn(ROWS, name)
      ? missing(ROWS[name].needs)
      : `There is no row ${name}. Choose from: ${Object.keys(ROWS).join(', ')}`,
  ),
);
if (problems.size > 0) {
  console.error([...problems].join('\n'));
  process.exit(2);
}

const hardware = `${cpus().length} × ${cpus()[0].model}, ${rounded(totalmem() / 2 ** 30)} GiB`;
console.log(`${hardware}, Node ${process.versions.node}, load average ${rounded(loadavg()[0])} at the start\n`);
for (const name of names) await measure(ROWS[name]);
