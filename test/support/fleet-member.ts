import { HubClient } from '@leeway/client';
import { nodeTransport } from '@leeway/client/node-transport';
import { type Credentials, readCredentials, readMachineLink } from '@leeway/home/credentials';
import { homePaths } from '@leeway/home/paths';
import { SimulatedMachine, type Vendor, writeJson } from '@leeway/simulation';
import { type Env, type Finished, LeewayProcess, type Place, SIMULATOR } from './fleet-process.js';

export interface Surroundings {
  vendor: Vendor;
  workFolder: string;
  processes: LeewayProcess[];
}

/** A scratch home in which `leeway` can be run. */
export class FleetHome extends SimulatedMachine {
  /** The `leeway.js` that is installed here, if not this tree's. */
  bin?: string;

  constructor(
    folder: string,
    private readonly fleet: Surroundings,
    env: Env = {},
  ) {
    super(folder, fleet.vendor, SIMULATOR);
    Object.assign(this.env, { TZ: 'UTC', TMPDIR: process.env.TMPDIR }, env);
  }

  get paths() {
    return homePaths(this.env);
  }

  /** In the fleet's work folder, unless told otherwise. */
  spawn(args: string[], place: Partial<Place> = {}): LeewayProcess {
    const started = new LeewayProcess(args, {
      cwd: this.fleet.workFolder,
      bin: this.bin,
      ...place,
      env: { ...this.env, ...place.env },
    });
    this.fleet.processes.push(started);
    return started;
  }

  cli(args: string[], place?: Partial<Place>): Promise<Finished> {
    return this.spawn(args, place).finished;
  }

  /** The stdout of a command that must succeed. */
  async output(args: string[], place?: Partial<Place>): Promise<string> {
    const { code, stdout, stderr } = await this.cli(args, place);
    if (code !== 0) throw new Error(`leeway ${args.join(' ')} ended with ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  async json(args: string[]) {
    return JSON.parse(await this.output([...args, '--json']));
  }
}

export class FleetHub extends FleetHome {
  process: LeewayProcess;
  credentials: Credentials;
  /** As the owner. */
  client: HubClient;
  args: string[] = [];

  get url(): string {
    return this.credentials.url;
  }

  /** On a free port at first, and on the same one ever after. */
  async start(): Promise<void> {
    const port = this.credentials ? new URL(this.url).port : '0';
    this.process = this.spawn(['hub', '--port', port, ...this.args], { cwd: this.folder });
    await this.process.says(/is running at/);
    this.credentials = readCredentials(this.paths.localHub)!;
    this.client = this.clientFor(this.credentials.token);
  }

  clientFor(token: string): HubClient {
    return new HubClient(nodeTransport({ ...this.credentials, token }));
  }

  kill(signal?: NodeJS.Signals): Promise<void> {
    return this.process.kill(signal);
  }
}

export class FleetMachine extends FleetHome {
  process: LeewayProcess;

  get link() {
    return readMachineLink(this.paths.link)!;
  }

  /** Takes effect when the agent next dials. */
  pointAt(url: string): void {
    writeJson(this.paths.link, { ...this.link, url });
  }

  /** Resolves once the agent is at work, whether or not it can reach a hub. */
  async start(): Promise<void> {
    this.process = this.spawn(['agent'], { cwd: this.folder });
    await this.process.says(/is running/);
  }

  kill(signal?: NodeJS.Signals): Promise<void> {
    return this.process.kill(signal);
  }
}
