import type { HubClient } from '@leeway/client';
import { homePaths } from '@leeway/home/paths';
import { SimulatedMachine, Vendor } from '@leeway/simulation';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { clientFor } from '../connect.js';
import { joinHub } from '../joining.js';
import type { Lifetime } from '../serving/lifetime.js';
import { demoAccounts, type DemoMachine, MACHINES, PROJECT } from './cast.js';
import { pastReports } from './past.js';

const DRIFT_EVERY_MS = 5000;
const UNSCRIPTED_RUN_SECONDS = 20;

export interface Stage {
  folder: string;
  url: string;
  owner: HubClient;
  /** Holds the built simulator. */
  bundleFolder: string;
  /** Resolves once the hub knows that machine's accounts. */
  startAgent: (name: string, env: NodeJS.ProcessEnv) => Promise<void>;
}

function buildMachine(
  { name, accounts, sample, limits }: DemoMachine,
  { folder, bundleFolder }: Stage,
  vendor: Vendor,
): SimulatedMachine {
  const machine = new SimulatedMachine(join(folder, name), vendor, join(bundleFolder, 'simulator.mjs'));
  const project = join(machine.folder, PROJECT);
  mkdirSync(project);
  for (const account of accounts) machine.signIn(account);
  machine.configure({ allowedFolders: [project], projects: { [PROJECT]: project }, limits });
  machine.setSample(sample);
  return machine;
}

/** Starts a real agent on each simulated machine, after telling the hub of the days before. */
export async function setStage(stage: Stage, { keep }: Lifetime): Promise<void> {
  const { folder, url, owner, startAgent } = stage;
  const vendor = new Vendor(join(folder, 'vendor'));
  const accounts = demoAccounts();
  vendor.settings = { runSeconds: UNSCRIPTED_RUN_SECONDS };
  for (const account of accounts) vendor.add(account);
  const machines = MACHINES.map((plan) => ({ plan, machine: buildMachine(plan, stage, vendor) }));

  for (const { plan, machine } of machines) {
    const { token } = await joinHub({ url }, (await owner.createJoinKey()).key, plan.name, homePaths(machine.env));
    const own = accounts.filter(({ name }) => MACHINES.find((first) => first.accounts.includes(name)) === plan);
    for (const report of own.length > 0 ? pastReports(own, Date.now()) : [])
      await clientFor({ url, token }).report(report);
  }

  // All of them settle first, so that none is still starting when a failure stops the rest.
  const started = machines.map(({ plan, machine }) => startAgent(plan.name, machine.env));
  await Promise.allSettled(started);
  await Promise.all(started);

  const drift = setInterval(() => {
    for (const { plan, machine } of machines) {
      const { load, availableMiB } = plan.sample;
      machine.setSample({
        ...plan.sample,
        load: load + (Math.random() - 0.5) * 0.1,
        availableMiB: availableMiB + Math.round(Math.random() * 100),
      });
    }
  }, DRIFT_EVERY_MS);
  keep({ stop: () => clearInterval(drift) });
}
