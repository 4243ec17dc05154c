import { Database } from '@leeway/database';
import {
  type CleanedWorktree,
  type Cleaning,
  type CleanRequest,
  hasEnded,
  hasFeature,
  type Machine,
} from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import type { Caller } from '../access/caller.js';
import { Agents } from '../machines/agents.gateway.js';
import { MachineDirectory } from '../machines/machine-directory.js';
import { Refusal } from '../platform/refusal.js';
import { worktreeRows } from './worktree-rows.js';

const AT_ONCE_ON_A_MACHINE = 4;

/** Each machine decides for itself what it can remove. The hub tells it what is unfinished, and what is stored. */
@Injectable()
export class WorktreeCleaning {
  constructor(
    private readonly database: Database,
    private readonly machines: MachineDirectory,
    private readonly agents: Agents,
  ) {}

  async clean({ machine: named, dryRun = false }: CleanRequest, caller: Caller): Promise<Cleaning> {
    const all = this.machines.all().filter(({ status, offer }) => status !== 'revoked' && offer !== null);
    const asked = named === undefined ? all : [this.machines.named(named)];
    const machines = await Promise.all(asked.map((machine) => this.cleanOn(machine, dryRun, caller)));
    return { machines: machines.sort((one, other) => one.machine.localeCompare(other.machine)) };
  }

  private async cleanOn(
    { id, name, offer }: Machine,
    dryRun: boolean,
    caller: Caller,
  ): Promise<Cleaning['machines'][number]> {
    const worktrees: CleanedWorktree[] = [];
    if (!hasFeature(offer, 'worktree-changes')) {
      return { machine: name, failure: `The agent on ${name} is too old for this. Upgrade it.`, worktrees };
    }
    try {
      const { ids } = await this.agents.ask(id, 'worktrees.list', {});
      await pLimit(AT_ONCE_ON_A_MACHINE).map(ids, async (worktreeId) => {
        const tasks = await worktreeRows(this.database, { worktreeId });
        if (caller.leadId !== null && !tasks.some(({ leadId }) => leadId === caller.leadId)) return;
        const changes = tasks.flatMap(({ attempts }) => attempts.flatMap(({ worktree }) => worktree?.changes ?? []));
        const stored = changes.flatMap(({ commit, bundles }) => (bundles ? [commit] : []));
        const busy = tasks.some(({ status }) => !hasEnded(status));
        worktrees.push(await this.agents.ask(id, 'worktree.remove', { id: worktreeId, busy, stored, dryRun }));
      });
      return { machine: name, failure: null, worktrees };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { machine: name, failure: error.message, worktrees };
    }
  }
}
