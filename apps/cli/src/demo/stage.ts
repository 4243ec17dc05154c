import type { HubClient } from '@leeway/client';
import { homePaths } from '@leeway/home/paths';
import { SimulatedMachine, Vendor } from '@leeway/simulation';
import { join } from 'node:path';
import { clientFor } from '../connect.js';
import { joinHub } from '../joining.js';
import type { Lifetime } from '../serving/lifetime.js';
import { demoAccounts, type DemoMachine, MACHINES, OLD_MACHINE, PROJECT } from './cast.js';
import { pastReports } from './past.js';
import { cloneShop, createShop } from './repository.js';
import { HANDIWORK, SHOP_CHECK } from './shop.js';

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
  cloneShop(join(folder, PROJECT), project);
  for (const account of accounts) machine.signIn(account);
  machine.configure({
    allowedFolders: [project],
    projects: { [PROJECT]: project },
    worktrees: { [PROJECT]: { check: SHOP_CHECK } },
    limits,
  });
  machine.setSample(sample);
  return machine;
}

/** Starts a real agent on each simulated machine, after telling the hub of the days before. */
export async function setStage(stage: Stage, { keep }: Lifetime): Promise<void> {
  const { folder, url, owner, startAgent } = stage;
  const vendor = new Vendor(join(folder, 'vendor'));
  const accounts = demoAccounts();
  vendor.settings = { runSeconds: UNSCRIPTED_RUN_SECONDS, handiwork: HANDIWORK };
  createShop(join(folder, PROJECT));
  for (const { policy, ...account } of accounts) vendor.add(account);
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

  for (const { name, policy } of accounts) if (policy) await owner.changePolicy(name, policy);
  const { token } = await owner.join({ key: (await owner.createJoinKey()).key, name: OLD_MACHINE.name });
  const reportOldMachine = (): Promise<unknown> => clientFor({ url, token }).report({ info: OLD_MACHINE.info });
  await reportOldMachine();

  const drift = setInterval(() => {
    // The hub may be restarting.
    reportOldMachine().catch(() => undefined);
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
