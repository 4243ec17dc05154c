import { setTimeout as sleep } from 'node:timers/promises';
import { rounded } from './figures.js';
import { startNomad } from './peers.js';
import { meter } from './process-use.js';
import type { Row } from './row.js';

const SETTLE_MS = 20_000;
const WATCH_MS = 30_000;

/** A linked agent that samples the real machine and watches three profiles, beside a Nomad agent with no jobs. */
export const idleAgent: Row = {
  needs: ['nomad'],
  async *measure(rig) {
    const { fleet } = rig;
    await fleet.addHub();
    fleet.addAccount('work');
    fleet.addAccount('personal');
    fleet.addAccount('team', { harness: 'codex' });
    const machine = await fleet.addMachine('bench', {
      accounts: ['work', 'personal', 'team'],
      config: { sampleFile: undefined },
    });
    const peer = await rig.peer(startNomad);

    await sleep(SETTLE_MS);
    const meters = [machine.process.child.pid!, peer.pid].map(meter);
    await sleep(WATCH_MS);
    const [agent, nomad] = meters.map((read) => read());
    yield {
      measure: "An idle agent's resident memory",
      value: agent.residentMB,
      unit: ' MB',
      must: 80,
      aim: 60,
      beside: `Nomad in dev mode ${rounded(nomad.residentMB)} MB`,
    };
    yield {
      measure: "An idle agent's share of a core",
      value: agent.processorPercent,
      unit: '%',
      must: 1,
      beside: `Nomad in dev mode ${rounded(nomad.processorPercent)}%`,
    };
  },
};
