import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LEEWAY } from '../../support/fleet-process.js';
import { median, rounded } from './figures.js';
import { profileOf } from './profiles.js';
import type { Row } from './row.js';

const ACCOUNTS = 6;
const RUNS = 40;

export const usageTime: Row = {
  needs: [],
  async *measure({ fleet }) {
    const hub = await fleet.addHub();
    const { token } = await hub.client.join({ key: (await hub.client.createJoinKey()).key, name: 'bench' });
    await hub.clientFor(token).report({ accounts: Array.from({ length: ACCOUNTS }, (_, number) => profileOf(number)) });
    const empty = join(fleet.folder, 'empty.cjs');
    writeFileSync(empty, '');

    const tookMs = (...args: string[]): number => {
      const fromMs = performance.now();
      execFileSync(process.execPath, args, { env: hub.env });
      return performance.now() - fromMs;
    };
    const runs = Array.from({ length: RUNS }, () => [tookMs(LEEWAY, 'usage'), tookMs(empty)]);
    const [usageMs, bareMs] = [0, 1].map((program) => median(runs.map((run) => run[program])));
    yield {
      measure: `leeway usage with ${ACCOUNTS} accounts, against a bare Node start`,
      value: usageMs / bareMs,
      unit: '×',
      must: 2.5,
      aim: 1.5,
      beside: `Leeway ${rounded(usageMs)} ms, an empty script ${rounded(bareMs)} ms`,
    };
  },
};
