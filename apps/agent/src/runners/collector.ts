import { stripVTControlCharacters } from 'node:util';
import { type Assignment, type Check, LIMITS, narrowerPermission, type Outcome, storable } from '@leeway/protocol';
import { excerpt } from '@leeway/protocol/text';
import { Injectable } from '@nestjs/common';
import type { Running } from '../journal/entry.js';
import type { Upload } from '../journal/step.js';
import { MachineConfig } from '../platform/machine-config.js';
import { messageOf, sentence } from '../platform/sentence.js';
import { withStranded } from '../workspaces/stranded.js';
import type { WorktreeRecord } from '../workspaces/worktree-records.js';
import { Worktrees } from '../workspaces/worktrees.js';
import { RunFolders } from './run-folders.js';
import { ScriptSlots } from './script-slots.js';
import { type NextStep, sequelOf } from './steps.js';

export type Collected = { next: NextStep } | { outcome: Outcome; upload?: Upload };

/** After each of an attempt's processes, however it ended: keeps what is in the worktree, and says what follows. */
@Injectable()
export class Collector {
  constructor(
    private readonly worktrees: Worktrees,
    private readonly folders: RunFolders,
    private readonly slots: ScriptSlots,
    private readonly config: MachineConfig,
  ) {}

  async after(entry: Running, outcome: Outcome): Promise<Collected> {
    const { attemptId, assignment, step, folder } = entry;
    this.slots.release(attemptId);
    if (folder === undefined) return { outcome };

    const trouble = await this.keep(entry, outcome).catch((error: unknown) => messageOf(error).replace(/\.$/, ''));
    const printed = step?.script === undefined ? '' : stripVTControlCharacters(this.folders.ofStep(entry).outputEnd);
    const output = storable(excerpt(printed, -LIMITS.checkOutputCharacters));
    const sequel = sequelOf(entry, { outcome, output, checkCommand: trouble ? undefined : this.checkFor(assignment) });
    if ('next' in sequel && !trouble) return sequel;

    const ended =
      'next' in sequel ? { outcome: sequel.next.work ?? outcome, check: sequel.next.check ?? null } : sequel;
    const reported = await this.report(assignment, ended.outcome, ended.check).catch((error: unknown) => ({
      outcome: withStranded(ended.outcome, `Its changes could not be read from ${folder}: ${messageOf(error)}`),
    }));
    if (!trouble) return reported;
    const kept = withStranded(
      reported.outcome,
      `What is in ${folder} could not be committed, and stays there: ${trouble}.`,
    );
    return { ...reported, outcome: kept.kind === 'done' ? { ...kept, kind: 'failed', resumed: undefined } : kept };
  }

  private async keep({ assignment, step }: Running, { kind }: Outcome): Promise<undefined> {
    if (step?.script === undefined) await this.worktrees.collect(assignment);
    else if (step.name !== 'setup') await this.worktrees.tidyAfterCheck(assignment);
    else if (kind === 'done') await this.worktrees.noteSetUp(assignment);
  }

  /** Work that could change nothing has nothing to answer for, and nor has a command that changed nothing. */
  private checkFor(assignment: Assignment): string | undefined {
    const { work } = assignment;
    const { record, rules } = this.worktrees.find(assignment) ?? {};
    const mayEdit =
      work.kind === 'harness' && narrowerPermission(work.permission, this.config.current.maxPermission) !== 'read-only';
    return mayEdit || (work.kind === 'command' && record?.commit !== record?.base) ? rules?.check : undefined;
  }

  private async report(
    assignment: Assignment,
    outcome: Outcome,
    check: Check | null,
  ): Promise<{ outcome: Outcome; upload?: Upload }> {
    const record = this.worktrees.find(assignment)?.record;
    if (!record) return { outcome };
    const notes = record.notes.slice(0, LIMITS.worktreeNotes).map(sentence);
    const reported = {
      ...outcome,
      worktree: { changes: await this.worktrees.changesIn(record), check, notes, stranded: null },
    };
    const left = `No commit of this repository can hold ${record.uncarried.join(', ')}, which stays in ${record.checkout.top}.`;
    return {
      outcome: record.uncarried.length > 0 ? withStranded(reported, left) : reported,
      upload: uploadOf(assignment, record),
    };
  }
}

/** A hub of 0.1.0 sends no order, and stores no bundle. */
function uploadOf({ worktreeOrder }: Assignment, { source, origin }: WorktreeRecord): Upload | undefined {
  return worktreeOrder && { source, origin, named: worktreeOrder.base };
}
