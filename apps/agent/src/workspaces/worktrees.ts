import { join, relative } from 'node:path';
import {
  changedFiles,
  discardEdits,
  NotARepository,
  nowIn,
  OutOfReach,
  type Repository,
  untrackedFiles,
  untrackedPaths,
} from '@leeway/git';
import { UserError } from '@leeway/home/user-error';
import { type Assignment, branchOf, type Changes, LIMITS, storable, type WorktreeOrder } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { fileNameOf } from '../journal/entry-files.js';
import { realFolder } from '../platform/allowed-folders.js';
import { MachineConfig } from '../platform/machine-config.js';
import { messageOf } from '../platform/sentence.js';
import { collect, leftOutOf } from './collect.js';
import { folderWithin } from './copying.js';
import { isThere } from './git-link.js';
import { oldWorktree } from './old-worktrees.js';
import { type ProjectRules, rulesFor } from './project-rules.js';
import { Repositories } from './repositories.js';
import { WorktreeMaker } from './worktree-maker.js';
import { type OpenRepository, type WorktreeRecord, WorktreeRecords } from './worktree-records.js';

/** As git and Node word it. */
const NO_SPACE = /no space left on device|quota exceeded|unable to write/i;
/** So that a report always fits a message. */
const LISTED_PATH_CHARACTERS = 300;

/** An attempt's worktree, and where in it things run. */
export interface Workspace {
  record: WorktreeRecord;
  rules: ProjectRules;
}

/** A hub of 0.1.0 sends no order. */
export function orderOf({ worktreeOrder, taskId, after }: Assignment): WorktreeOrder {
  const earlier = after.map(({ taskId: id }) => ({ id, changes: null }));
  const order = worktreeOrder ?? {
    id: taskId,
    base: null,
    subfolder: null,
    after: earlier,
    changes: null,
    incomplete: false,
  };
  return { ...order, id: fileNameOf(order.id) };
}

/** What an attempt does to its worktree. Each can be cut off at any point, and done again. */
@Injectable()
export class Worktrees {
  constructor(
    private readonly records: WorktreeRecords,
    private readonly maker: WorktreeMaker,
    private readonly repositories: Repositories,
    private readonly config: MachineConfig,
  ) {}

  /** Rejects with `OutOfReach` where another machine may do better. */
  prepare(assignment: Assignment, signal: AbortSignal): Promise<Workspace> {
    const order = orderOf(assignment);
    const folder = this.folderOf(assignment);
    return this.records
      .withLock(order.id, async (open) => {
        if (this.records.isOpenInTerminal(order.id)) throw new UserError('someone has it open, with leeway open');
        const parent = this.records.around(realFolder(assignment.cwd) ?? assignment.cwd);
        const source = await open(parent?.source ?? folder);
        const rules = rulesFor(folder, source.top, this.config.current);
        const known = this.records.get(order.id) ?? (await oldWorktree(order.id, folder, source));
        const asked = parent ? source.in(parent.checkout) : source;
        return { record: await this.maker.findOrMake({ order, source, asked, rules, open, signal }, known), rules };
      })
      .catch((cause: unknown) => {
        if (cause instanceof OutOfReach) throw cause;
        if (cause instanceof NotARepository && order.base) throw new OutOfReach(cause.message, { cause });
        const why = messageOf(cause).replace(/\.$/, '');
        const Failure = NO_SPACE.test(why) ? OutOfReach : UserError;
        throw new Failure(`No git worktree could be made from ${folder}: ${why}.`, { cause });
      });
  }

  /** As it was last left, if it was ever whole. */
  find(assignment: Assignment): Workspace | undefined {
    const record = this.records.get(orderOf(assignment).id);
    return record && { record, rules: rulesFor(this.folderOf(assignment), record.source, this.config.current) };
  }

  /** The task's own folder, as it lies in the worktree. */
  workingFolder(assignment: Assignment, { source, checkout }: WorktreeRecord): Promise<string> {
    return folderWithin(
      checkout.top,
      join(relative(source, this.folderOf(assignment)), orderOf(assignment).subfolder ?? ''),
    );
  }

  /** What set-up has left lying about is not the task's work. */
  async noteSetUp(assignment: Assignment): Promise<void> {
    await this.update(assignment, async (record, source) => {
      const worktree = source.in(record.checkout);
      // File by file, so that what the task adds to the same folders is still its work.
      const [madeBySetup, paths] = await Promise.all([untrackedFiles(worktree), untrackedPaths(worktree)]);
      const made = paths.filter((path) => !record.copied.includes(path.replace(/\/$/, '')));
      const note = `Set-up made ${made.join(', ')}, which git does not ignore. It is left out of the changes.`;
      const notes = made.length > 0 && !record.ready ? [...record.notes, note] : record.notes;
      return { ...record, ready: true, setUpAtMs: await nowIn(worktree), madeBySetup, notes };
    });
  }

  collect(assignment: Assignment): Promise<WorktreeRecord | undefined> {
    const message = `${assignment.title}\n\nLeeway-Task: ${assignment.taskId}\n`;
    return this.update(assignment, (record, source, open) => collect(record, message, source, open));
  }

  /** The task's work was committed before the check, so all that differs now is the check's own. */
  async tidyAfterCheck(assignment: Assignment): Promise<void> {
    await this.update(assignment, async (record, source) => {
      await discardEdits(source.in(record.checkout), [...leftOutOf(record), ...record.uncarried]);
      return record;
    });
  }

  /** Before the upload, which adds the bundles and the patch. */
  async changesIn({ id, source, base, commit }: WorktreeRecord): Promise<Changes | null> {
    if (commit === base) return null;
    const all = await changedFiles(await this.repositories.forReading(source), base, commit);
    const sum = (count: 'added' | 'removed'): number => all.reduce((total, file) => total + (file[count] ?? 0), 0);
    const listed = (path: string): string => storable(path, LISTED_PATH_CHARACTERS);
    const files = all
      .slice(0, LIMITS.listedFiles)
      .map((file) => ({ ...file, path: listed(file.path), ...(file.from && { from: listed(file.from) }) }));
    const counts = { fileCount: all.length, added: sum('added'), removed: sum('removed') };
    return { base, commit, branch: branchOf(id), files, ...counts, bundles: null, patch: null };
  }

  private update(
    assignment: Assignment,
    change: (record: WorktreeRecord, source: Repository, open: OpenRepository) => Promise<WorktreeRecord>,
  ): Promise<WorktreeRecord | undefined> {
    const { id } = orderOf(assignment);
    return this.records.withLock(id, async (open) => {
      const known = this.records.get(id);
      const source = await open(known?.source ?? this.folderOf(assignment));
      const record = known ?? (await oldWorktree(id, this.folderOf(assignment), source));
      if (record && !isThere(record.checkout)) throw new UserError('the worktree is no longer there');
      return record && this.records.put(await change(record, source, open));
    });
  }

  /** In the owner's checkout, with links resolved. */
  private folderOf({ cwd }: Assignment): string {
    return this.records.sourceOf(realFolder(cwd) ?? cwd);
  }
}
