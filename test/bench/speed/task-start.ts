import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../support/eventually.js';
import { median, rounded } from './figures.js';
import { startNomad, startPueue } from './peers.js';
import type { Row } from './row.js';

const WARM_UPS = 2;
const RUNS = 20;
const LEAST_PAUSE_MS = 300;
/** Each pause is a different share of this, so that no runner's polling falls into step with the submissions. */
const PAUSE_SPREAD_MS = 300;

const nomadJob = (script: string) => `
job "stamp" {
  type = "batch"
  parameterized {}
  task "stamp" {
    driver = "raw_exec"
    config {
      command = "/bin/sh"
      args    = ["${script}"]
    }
    resources {
      cpu    = 1
      memory = 32
    }
  }
}`;

/** From starting each runner's CLI until the submitted script reads the clock. */
export const taskStart: Row = {
  needs: ['pueue', 'pueued', 'nomad'],
  async *measure(rig) {
    const { fleet } = rig;
    const [script, stamp] = ['stamp.sh', 'stamp'].map((name) => join(fleet.workFolder, name));
    writeFileSync(script, `date +%s%N >${stamp}.new && mv ${stamp}.new ${stamp}`);

    async function medianMs(submit: () => Promise<unknown>): Promise<number> {
      const tookMs: number[] = [];
      for (let run = 0; run < WARM_UPS + RUNS; run++) {
        await sleep(LEAST_PAUSE_MS + ((run * 0.618) % 1) * PAUSE_SPREAD_MS);
        const submittedAtMs = Date.now();
        await submit();
        tookMs.push(Number(await eventually(() => readFileSync(stamp, 'utf8'))) / 1e6 - submittedAtMs);
        rmSync(stamp);
      }
      return median(tookMs.slice(WARM_UPS));
    }

    // One runner at a time: Nomad is still clearing up well after its task has ended.
    const hub = await fleet.addHub();
    await fleet.addMachine('bench');
    const leewayMs = await medianMs(() => hub.output(['run', '--', '/bin/sh', script]));
    const pueue = await rig.peer(startPueue);
    const pueueMs = await medianMs(() => pueue.run('pueue', 'add', '--', '/bin/sh', script));
    const nomad = await rig.peer(startNomad);
    writeFileSync(join(nomad.home, 'stamp.hcl'), nomadJob(script));
    await nomad.run('nomad', 'job', 'run', 'stamp.hcl');
    const nomadMs = await medianMs(() => nomad.run('nomad', 'job', 'dispatch', '-detach', 'stamp'));

    yield {
      measure: 'leeway run -- CMD to the process starting, against the faster peer',
      value: leewayMs / Math.min(pueueMs, nomadMs),
      unit: '×',
      must: 0.8,
      aim: 0.5,
      beside: `Leeway ${rounded(leewayMs)} ms, pueue ${rounded(pueueMs)} ms, Nomad ${rounded(nomadMs)} ms`,
    };
  },
};
