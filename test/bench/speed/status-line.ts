import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../support/eventually.js';
import { LEEWAY } from '../../support/fleet-process.js';
import { median, rounded } from './figures.js';
import type { Row } from './row.js';

const ACCOUNTS = ['work', 'personal', 'side'];
const RUNS = 40;

export const statusLineTime: Row = {
  needs: [],
  async *measure({ fleet }) {
    const hub = await fleet.addHub();
    for (const name of ACCOUNTS) fleet.addAccount(name);
    const machine = await fleet.addMachine('laptop', { accounts: ACCOUNTS });
    const env = { ...machine.env, CLAUDE_CONFIG_DIR: machine.profileFolder('claude', 'work') };
    const empty = join(fleet.folder, 'empty.cjs');
    writeFileSync(empty, '');
    const week = { used_percentage: 10, resets_at: fleet.vendor.account('work').windows[1].resetsAtMs / 1000 };
    const input = JSON.stringify({ session_id: 'bench', rate_limits: { seven_day: week } });
    const run = (...args: string[]): string => execFileSync(process.execPath, args, { env, input, encoding: 'utf8' });
    await eventually(() => {
      if (!run(LEEWAY, 'statusline').startsWith('work')) throw new Error('The status line does not know its account.');
    });

    const tookMs = (...args: string[]): number => {
      const fromMs = performance.now();
      run(...args);
      return performance.now() - fromMs;
    };
    const figure = (state: string) => {
      const runs = Array.from({ length: RUNS }, () => [tookMs(LEEWAY, 'statusline'), tookMs(empty)]);
      const [lineMs, bareMs] = [0, 1].map((program) => median(runs.map((each) => each[program])));
      return {
        measure: `leeway statusline with the hub and agent ${state}, against a bare Node start`,
        value: lineMs / bareMs,
        unit: '×',
        must: 1.5,
        aim: 1.25,
        beside: `Leeway ${rounded(lineMs)} ms, an empty script ${rounded(bareMs)} ms`,
      };
    };
    yield figure('running');
    for (const { process: started } of [hub, machine]) started.child.kill('SIGSTOP');
    yield figure('frozen');
  },
};
