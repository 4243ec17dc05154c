import { HubRefusal } from '@leeway/client';
import { Unreachable } from '@leeway/client/connection-errors';
import { everyItem } from '@leeway/client/paging';
import { HOUR_MS, type IssuedLead } from '@leeway/protocol';
import { scripted } from '@leeway/simulation';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Fleet } from '../support/fleet.js';
import type { FleetHub } from '../support/fleet-member.js';
import type { Dice } from './dice.js';

/** Notes its start where the test can count it, and prints on both sides of a pause. */
const COMMAND = 'echo "$0" >> starts; echo "first $0"; sleep "$1"; echo "last $0"; exit "$2"';

const EDIT = 'echo "$0" >> "$2/starts"; sleep "$1"; echo "$0" > "$0.txt"';
const MACHINES = ['laptop', 'server'];

interface Submitted {
  id: string;
  mark: string;
  /** A restore went back to before it had ended, or to before it was submitted. */
  restored?: 'unfinished' | 'unknown';
}

export function git(repository: string, ...args: string[]): string {
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.test'];
  return execFileSync('git', [...author, '-C', repository, ...args]).toString();
}

/** What users do while things break, and a ledger of what a hub acknowledged. */
export class FaultWorkload {
  readonly commands: (Submitted & { exitCode: number })[] = [];
  readonly prompts: Submitted[] = [];
  readonly worktrees: (Submitted & { repository: string })[] = [];
  readonly tokenIds: string[] = [];
  readonly roles: string[] = [];
  lead: IssuedLead;
  private reporterToken: string;
  private marks = 0;
  private readonly inFlight = new Set<Promise<unknown>>();
  private readonly resetsAtMs = Date.now() + 110 * HOUR_MS;

  constructor(
    private readonly fleet: Fleet,
    private readonly dice: Dice,
  ) {}

  /** Seats a lead on an account that every later report shows running out. */
  async start(): Promise<void> {
    const { hub, workFolder } = this.fleet;
    for (const machine of MACHINES) {
      git(workFolder, 'init', '--quiet', machine);
      git(join(workFolder, machine), 'commit', '--quiet', '--allow-empty', '--message', 'Begin');
    }
    this.reporterToken = (
      await hub.client.join({ key: (await hub.client.createJoinKey()).key, name: 'reporter' })
    ).token;
    await this.report(hub, 10);
    this.lead = await hub.client.createLead({ name: 'watcher' });
    await this.seatLead();
  }

  /** A seat's lease runs out when its hub's clock jumps. */
  seatLead() {
    return this.fleet.hub.clientFor(this.lead.token).hire({ account: 'draining' });
  }

  /** Call before a backup. Its answer marks what a restore of that backup may lose, once the hubs have stopped. */
  async checkpoint(): Promise<() => Promise<void>> {
    await Promise.allSettled(this.inFlight);
    const [tokens, roles, before] = [this.tokenIds.length, this.roles.length, new Set(this.tasks)];
    const { client } = this.fleet.hub;
    const unfinished = await everyItem('tasks', (page) => client.tasks({ ...page, status: 'unfinished' }));
    return async () => {
      await Promise.allSettled(this.inFlight);
      this.tokenIds.length = tokens;
      this.roles.length = roles;
      for (const task of this.tasks) {
        if (!before.has(task)) task.restored = 'unknown';
        else if (unfinished.some(({ id }) => id === task.id)) task.restored ??= 'unfinished';
      }
    };
  }

  private get tasks(): Submitted[] {
    return [...this.commands, ...this.prompts, ...this.worktrees];
  }

  async step(): Promise<void> {
    const hub = this.dice.oneOf(this.fleet.hubs);
    const chore = this.dice.oneOf([
      () => this.submitPrompt(hub),
      () => this.submitWorktree(hub),
      () => this.report(hub, 84),
      () => hub.client.runRound(),
      async () => this.tokenIds.push((await hub.client.createToken({ kind: 'reader', name: this.mark() })).id),
      () => this.addRole(hub),
    ]);
    const requests = Promise.all([this.submitCommand(hub), chore()].map((request) => request.catch(unlessOutage)));
    this.inFlight.add(requests);
    await requests.finally(() => this.inFlight.delete(requests));
  }

  async submitCommand({ client }: FleetHub, machine?: string): Promise<void> {
    const [mark, seconds, exitCode] = [this.mark(), this.dice.between(0, 20) / 10, this.dice.oneOf([0, 0, 0, 3])];
    const command = ['sh', '-c', COMMAND, mark, String(seconds), String(exitCode)];
    const { id } = await client.submitTask({ cwd: this.fleet.workFolder, command, machine });
    this.commands.push({ id, mark, exitCode });
  }

  report(hub: FleetHub, usedPercent: number) {
    const resetsAt = new Date(this.resetsAtMs + this.dice.between(-30_000, 30_000)).toISOString();
    const usage = {
      observedAt: new Date().toISOString(),
      windows: [{ id: 'week', usedPercent, windowMinutes: 10080, resetsAt }],
    };
    const accounts = [{ harness: 'claude', identity: 'draining', label: 'draining', plan: 'max_5x', usage }];
    return hub.clientFor(this.reporterToken).report({ accounts });
  }

  private async submitPrompt({ client }: FleetHub): Promise<void> {
    const mark = this.mark();
    const prompt = scripted(`Explain <${mark}>`, { seconds: 1, burn: 0.01 });
    const { id } = await client.submitTask({
      cwd: this.fleet.workFolder,
      prompt,
      harness: this.dice.oneOf(['claude', 'codex']),
    });
    this.prompts.push({ id, mark });
  }

  private async submitWorktree({ client }: FleetHub): Promise<void> {
    const [mark, seconds, machine] = [this.mark(), this.dice.between(0, 10) / 10, this.dice.oneOf(MACHINES)];
    const repository = join(this.fleet.workFolder, machine);
    const command = ['sh', '-c', EDIT, mark, String(seconds), this.fleet.workFolder];
    const { id } = await client.submitTask({ cwd: repository, command, machine, worktree: true });
    this.worktrees.push({ id, mark, repository });
  }

  private async addRole({ client }: FleetHub): Promise<void> {
    const role = this.mark();
    await client.changeSettings({ roles: { [role]: { harness: 'codex' } } });
    this.roles.push(role);
  }

  private mark(): string {
    return `m${++this.marks}`;
  }
}

/** An outage may cost a request its answer. Any other failure is a fault of the product. */
function unlessOutage(error: unknown): void {
  if (!(error instanceof Unreachable || (error instanceof HubRefusal && error.problem.code === 'unavailable')))
    throw error;
}
