import { UserError } from '@leeway/home/user-error';
import { type Assignment, branchOf } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import type { Running } from '../journal/entry.js';
import { Journal } from '../journal/journal.js';
import type { Step } from '../journal/step.js';
import { realFolder } from '../platform/allowed-folders.js';
import { Clock } from '../platform/clock.js';
import { MachineConfig } from '../platform/machine-config.js';
import { folderWithin } from '../workspaces/copying.js';
import { type WorktreeRecord, WorktreeRecords } from '../workspaces/worktree-records.js';
import { orderOf, type Workspace, Worktrees } from '../workspaces/worktrees.js';
import { type Briefing, fixBriefing, handOnBriefing } from './briefing.js';
import { Providers } from './providers.js';
import { refusalOf } from './refusal.js';
import { ScriptSlots } from './script-slots.js';
import { asRun } from './steps.js';
import type { Job } from './supervisor.js';

export interface Prepared {
  job: Job;
  /** Both only in a worktree. `folder` is where the task itself works. */
  step?: Step;
  folder?: string;
}

/** Gets everything ready for an attempt's next process. It may be done twice, if the agent dies in between. */
@Injectable()
export class Preparer {
  constructor(
    private readonly config: MachineConfig,
    private readonly providers: Providers,
    private readonly worktrees: Worktrees,
    private readonly records: WorktreeRecords,
    private readonly slots: ScriptSlots,
    private readonly journal: Journal,
    private readonly clock: Clock,
  ) {}

  async prepare(entry: Running, ended: AbortSignal): Promise<Prepared> {
    const { assignment } = entry;
    const cwd = realFolder(assignment.cwd) ?? assignment.cwd;
    const refusal = refusalOf({ ...assignment, cwd }, this.config.current, this.records);
    if (refusal) throw new UserError(refusal);
    if (!assignment.worktree) return { job: await this.providers.jobFor(assignment, cwd, this.briefing(assignment)) };

    const workspace = entry.step ? this.worktrees.find(assignment) : await this.worktrees.prepare(assignment, ended);
    if (!workspace) throw new UserError('Its worktree is no longer there.');
    const { record, rules } = workspace;
    const script = record.ready ? undefined : rules.setup;
    const step = entry.step ?? { name: script === undefined ? 'run' : 'setup', logOffset: 0, script };
    const folder = await this.worktrees.workingFolder(assignment, record);
    const prepared = await (step.script === undefined
      ? this.turn(entry, step, folder, record)
      : this.script(entry, step, workspace, ended));
    const opening = entry.step?.logOffset
      ? []
      : [`Working in ${folder}, on the branch ${branchOf(record.id)}.`, ...record.notes];
    return { ...prepared, folder, job: { ...prepared.job, notes: [...opening, ...prepared.job.notes] } };
  }

  private async script(
    entry: Running,
    step: Step,
    { record, rules }: Workspace,
    ended: AbortSignal,
  ): Promise<Prepared> {
    const cwd = await folderWithin(record.checkout.top, rules.within);
    const job = await this.providers.jobFor(asRun({ ...entry, step }).assignment, cwd);
    const slot = { id: await this.slots.take(entry.attemptId, ended), sinceMs: this.clock.now() };
    const notes = [`${step.name === 'setup' ? 'Setting up' : 'Checking'}: ${step.script ?? ''}`];
    return { step: { ...step, slot }, job: { ...job, notes, env: { ...job.env, LEEWAY_COMMAND_SLOT: slot.id } } };
  }

  private async turn(
    { attemptId, assignment }: Running,
    step: Step,
    folder: string,
    record: WorktreeRecord,
  ): Promise<Prepared> {
    const { work } = assignment;
    if (!step.check || work.kind !== 'harness') {
      return { step, job: await this.providers.jobFor(assignment, folder, this.briefing(assignment, record)) };
    }
    const { sessionId = null, result: progress = '' } = step.work ?? {};
    const handOn = { attemptId, harness: work.harness, profileLabel: work.profileLabel, sessionId, progress };
    const job = await this.providers.jobFor(
      { ...assignment, handOn },
      folder,
      fixBriefing(work.prompt, progress, step.check),
    );
    return { step, job: { ...job, notes: ['The check failed, so the session has one more turn.', ...job.notes] } };
  }

  private briefing(assignment: Assignment, record?: WorktreeRecord): Briefing | undefined {
    const { handOn, work } = assignment;
    if (!handOn || work.kind === 'command') return undefined;
    const earlier = this.journal.get(handOn.attemptId) ?? this.journal.tombstone(handOn.attemptId);
    const { incomplete } = orderOf(assignment);
    return handOnBriefing(work.prompt, handOn, {
      sameMachine: handOn.sessionId !== null || earlier !== undefined,
      worktree: record ? { base: record.base, hasChanges: record.commit !== record.base, incomplete } : null,
    });
  }
}
