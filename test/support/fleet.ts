import type { HarnessName } from '@leeway/protocol';
import { type SimulatedSample, type SimulatedWindow, simulatedWindow, Vendor } from '@leeway/simulation';
import { spawnSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from './eventually.js';
import { FleetHome, FleetHub, FleetMachine } from './fleet-member.js';
import { type Env, type LeewayProcess, processesWorkingIn } from './fleet-process.js';
import { scratchFolder } from './scratch.js';

export interface HubOptions {
  env?: Env;
  args?: string[];
  /** A backup to start from. */
  restore?: string;
  bin?: string;
}

export interface MachineOptions {
  /** Accounts to sign in to, each in a profile of the same name. Or `{ label: account }`. */
  accounts?: string[] | Record<string, string>;
  /** Over a config that allows the work folder and commands, and has the planner off. */
  config?: object;
  sample?: Partial<SimulatedSample>;
  env?: Env;
  /** Where its agent dials: another hub, or a proxy. */
  hubUrl?: string;
  bin?: string;
}

export interface AccountOptions {
  harness?: HarnessName;
  plan?: string;
  windows?: SimulatedWindow[];
}

/** The built hub and agents as real processes, on simulated accounts and machines. */
export class Fleet {
  readonly folder = scratchFolder();
  /** Every machine may run tasks here. */
  readonly workFolder = join(this.folder, 'work');
  readonly vendor = new Vendor(join(this.folder, 'vendor'));
  readonly processes: LeewayProcess[] = [];
  readonly hubs: FleetHub[] = [];

  constructor() {
    mkdirSync(this.workFolder);
    mkdirSync(this.vendor.folder);
  }

  /** The first hub. */
  get hub(): FleetHub {
    return this.hubs[0];
  }

  async addHub({ env, args = [], restore, bin }: HubOptions = {}): Promise<FleetHub> {
    const hub = new FleetHub(join(this.folder, `hub${this.hubs.length}`), this, env);
    Object.assign(hub, { args, bin });
    this.hubs.push(hub);
    if (restore) await hub.output(['restore', restore]);
    await hub.start();
    return hub;
  }

  /** By default a Claude Max 5x with a tenth of its week used and half of it to go. */
  addAccount(name: string, { harness = 'claude', plan, windows }: AccountOptions = {}): void {
    this.vendor.add({
      name,
      harness,
      plan: plan ?? (harness === 'claude' ? 'max_5x' : 'plus'),
      windows: windows ?? [simulatedWindow('session', 0, 4), simulatedWindow('week', 10, 84)],
    });
  }

  /** A home in which nothing is linked or running. */
  addHome(name: string, env?: Env): FleetHome {
    return new FleetHome(join(this.folder, name), this, env);
  }

  /** Resolves once the hub has its offer, its sample and a report of each of its accounts. */
  async addMachine(
    name: string,
    { accounts = [], config, sample = {}, env, hubUrl, bin }: MachineOptions = {},
  ): Promise<FleetMachine> {
    const machine = new FleetMachine(join(this.folder, name), this, env);
    machine.bin = bin;
    const profiles = Array.isArray(accounts) ? accounts.map((account) => [account, account]) : Object.entries(accounts);
    for (const [label, account] of profiles) machine.signIn(account, label);
    machine.configure({
      allowedFolders: [this.workFolder],
      allowCommands: true,
      planner: { enabled: false },
      ...config,
    });
    machine.setSample(sample);

    const { client, url } = this.hub;
    await machine.output(['join', url, (await client.createJoinKey()).key, '--name', name]);
    if (hubUrl) machine.pointAt(hubUrl);
    await machine.start();
    await eventually(async () => {
      const seen = (await client.machines()).machines.find(({ id }) => id === machine.link.machineId);
      const reported = (await client.workerAccounts({ machine: name })).accounts.length;
      if (
        !seen?.connected ||
        !seen.offer ||
        !seen.load ||
        reported < new Set(profiles.map(([, account]) => account)).size
      ) {
        throw new Error(`${name} has not reported in full: ${JSON.stringify(seen)}\n${machine.process.stderr}`);
      }
    });
    return machine;
  }

  /** A second home with all of this machine's state, as a cloned disk would have. Its agent is not started. */
  copyOf(original: FleetMachine, name: string): FleetMachine {
    const copy = new FleetMachine(join(this.folder, name), this);
    // Not `cpSync`, which gives up when an agent at work removes a file.
    spawnSync('cp', ['-R', original.paths.root, copy.paths.root]);
    return copy;
  }

  /** Processes in the fleet's folders, other than the hubs, agents and commands started through it. */
  strays(): number[] {
    const started = new Set(this.processes.filter(({ running }) => running).map(({ child }) => child.pid));
    return processesWorkingIn(this.folder).filter((pid) => !started.has(pid));
  }

  async stop(): Promise<void> {
    await Promise.all(this.processes.map((started) => started.kill()));
    await eventually(() => {
      const strays = this.strays();
      for (const pid of strays) process.kill(pid, 'SIGKILL');
      if (strays.length > 0) throw new Error(`Still running: ${strays.join(' ')}`);
    });
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
