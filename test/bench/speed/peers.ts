import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { eventually } from '../../support/eventually.js';

const CONDA = 'micromamba create -p ./peers -c conda-forge pueue nomad, then put ./peers/bin on PATH';
const HOW_TO_INSTALL = { pueue: CONDA, pueued: CONDA, nomad: CONDA, wrk: 'apt install wrk' };

export type Program = keyof typeof HOW_TO_INSTALL;

/** Out of the box, Nomad calls cloud metadata addresses, Consul, Vault and its makers. */
const NOMAD_CONFIG = `
disable_update_check = true
consul {
  auto_advertise   = false
  server_auto_join = false
  client_auto_join = false
}
client {
  options = { "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault" }
}`;

export function missing(programs: readonly Program[]): string[] {
  return programs
    .filter((program) => !which.sync(program, { nothrow: true }))
    .map((program) => `${program} is not on PATH. Install it with: ${HOW_TO_INSTALL[program]}`);
}

export async function stopChild(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, 'exit');
}

/** Another task runner, with its daemon in a scratch home. */
export class Peer {
  private daemon: ChildProcess;
  private readonly place;

  constructor(readonly home: string) {
    mkdirSync(home);
    this.place = { cwd: home, env: { PATH: process.env.PATH, HOME: home, TMPDIR: home, USER: 'bench' } };
  }

  get pid(): number {
    return this.daemon.pid!;
  }

  serve(program: Program, ...args: string[]): void {
    this.daemon = spawn(program, args, { ...this.place, stdio: 'ignore' });
  }

  async run(program: Program, ...args: string[]): Promise<string> {
    return (await promisify(execFile)(program, args, this.place)).stdout;
  }

  stop(): Promise<void> {
    return stopChild(this.daemon);
  }
}

export async function startPueue(peer: Peer): Promise<void> {
  peer.serve('pueued');
  await eventually(() => peer.run('pueue', 'status'));
}

export async function startNomad(peer: Peer): Promise<void> {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some((address) => !address?.internal)) {
    throw new Error('Nomad is run only in a loopback-only network. Use: npm run bench');
  }
  writeFileSync(join(peer.home, 'agent.hcl'), NOMAD_CONFIG);
  peer.serve('nomad', 'agent', '-dev', '-config=agent.hcl');
  await eventually(async () => {
    if (!/ ready/.test(await peer.run('nomad', 'node', 'status'))) throw new Error('Nomad is not ready.');
  });
}

/** Only the part of Nomad that an agent stands for. It joins the server that `startNomad` has started. */
export async function startNomadClient(peer: Peer): Promise<void> {
  const apart = `
bind_addr = "127.0.0.1"
ports { http = 5646 }
advertise {
  http = "127.0.0.1"
  rpc  = "127.0.0.1"
  serf = "127.0.0.1"
}
client { network_interface = "lo" }`;
  writeFileSync(join(peer.home, 'agent.hcl'), NOMAD_CONFIG);
  writeFileSync(join(peer.home, 'apart.hcl'), apart);
  const client = ['-client', '-servers=127.0.0.1:4647', `-data-dir=${join(peer.home, 'data')}`];
  peer.serve('nomad', 'agent', ...client, '-config=agent.hcl', '-config=apart.hcl');
  await eventually(async () => {
    const ready = (await peer.run('nomad', 'node', 'status')).match(/ ready/g) ?? [];
    if (ready.length < 2) throw new Error('The Nomad client has not joined.');
  }, 30_000);
}
