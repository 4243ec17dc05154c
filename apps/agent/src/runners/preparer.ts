import { UserError } from '@leeway/home/user-error';
import type { Assignment } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { realFolder } from '../platform/allowed-folders.js';
import { MachineConfig } from '../platform/machine-config.js';
import { Providers } from './providers.js';
import { refusalOf } from './refusal.js';
import type { Job } from './supervisor.js';
import { worktreeFor } from './worktree.js';

/** Gets everything ready for an attempt's process. It may be done twice, if the agent dies in between. */
@Injectable()
export class Preparer {
  constructor(
    private readonly config: MachineConfig,
    private readonly providers: Providers,
  ) {}

  async prepare(assignment: Assignment): Promise<Job> {
    const cwd = realFolder(assignment.cwd) ?? assignment.cwd;
    const refusal = refusalOf({ ...assignment, cwd }, this.config.current);
    if (refusal) throw new UserError(refusal);
    if (!assignment.worktree) return this.providers.jobFor(assignment, cwd);

    const { folder, branch } = await worktreeFor(assignment.taskId, cwd, this.providers.environment);
    const job = await this.providers.jobFor(assignment, folder);
    return { ...job, notes: [`Working in ${folder}, on the branch ${branch}.`, ...job.notes] };
  }
}
