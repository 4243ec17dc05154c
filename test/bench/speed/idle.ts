import { setTimeout as sleep } from 'node:timers/promises';
import { rounded } from './figures.js';
import { startNomad, startNomadClient } from './peers.js';
import { meter } from './process-use.js';
import { type Row, SETTLE_MS } from './row.js';

const WATCH_MS = 30_000;

/** A new hub, and an agent that samples the real machine and watches three profiles, beside Nomad with no jobs. */
export const idle: Row = {
  needs: ['nomad'],
  async *measure(rig) {
    const { fleet } = rig;
    const fromMs = performance.now();
    const hub = await fleet.addHub();
    const firstStartMs = performance.now() - fromMs;
    fleet.addAccount('work');
    fleet.addAccount('personal');
    fleet.addAccount('team', { harness: 'codex' });
    const machine = await fleet.addMachine('bench', {
      accounts: ['work', 'personal', 'team'],
      config: { sampleFile: undefined },
    });
    const peers = [await rig.peer(startNomad), await rig.peer(startNomadClient)];

    await sleep(SETTLE_MS);
    const meters = [machine.process.child.pid!, hub.process.child.pid!, ...peers.map(({ pid }) => pid)].map(meter);
    await sleep(WATCH_MS);
    const [agent, idleHub, nomadServer, nomad] = meters.map((read) => read());
    yield {
      measure: "An idle agent's resident memory",
      value: agent.residentMB,
      unit: ' MB',
      must: 85,
      aim: 60,
      beside: `A Nomad client ${rounded(nomad.residentMB)} MB`,
    };
    yield {
      measure: "An idle agent's share of a core",
      value: agent.processorPercent,
      unit: '%',
      must: 1,
      beside: `A Nomad client ${rounded(nomad.processorPercent)}%`,
    };
    yield {
      measure: "An idle hub's resident memory, with its database",
      value: idleHub.residentMB,
      unit: ' MB',
      aim: 250,
      beside: `Nomad's server and a client, in dev mode, ${rounded(nomadServer.residentMB)} MB`,
    };
    yield {
      measure: "A hub's first start",
      value: firstStartMs / 1000,
      unit: ' s',
      aim: 2,
      beside: 'In an empty home',
    };
  },
};
