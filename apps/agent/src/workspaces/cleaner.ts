import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm } from 'node:fs/promises';
import { randomUUID } from 'node:crypto';
import { join, resolve } from 'node:path';
import { type Checkout, isDirty } from '@leeway/git';
import { branchOf, type CleanedWorktree, type WorktreeRemoval } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import pLimit from 'p-limit';
import { fileNameOf } from '../journal/entry-files.js';
import { Journal } from '../journal/journal.js';
import { Log } from '../platform/log.js';
import { messageOf, sentence } from '../platform/sentence.js';
import { innerPath } from '@leeway/home/projects';
import { realFolder } from '../platform/allowed-folders.js';
import { Uplink } from '../uplink/uplink.js';
import { leftOutOf } from './collect.js';
import { isThere } from './git-link.js';
import { workOutsideCommits } from './uncarried.js';
import { type OpenRepository, type WorktreeRecord, WorktreeRecords } from './worktree-records.js';
import { orderOf } from './worktrees.js';

const IN_USE = 'A task is using it.';

/** Removes a worktree that holds nothing of its own. Its branch is never removed. */
@Injectable()
export class Cleaner {
  private readonly emptying = pLimit(1);

  constructor(
    private readonly records: WorktreeRecords,
    private readonly journal: Journal,
    private readonly log: Log,
    uplink: Uplink,
  ) {
    uplink.handle('worktrees.list', () => ({ ids: records.ids }));
    uplink.handle('worktree.remove', (removal) => this.remove({ ...removal, id: fileNameOf(removal.id) }));
  }

  private async remove({ id, busy, stored, dryRun }: WorktreeRemoval): Promise<CleanedWorktree> {
    let { folder } = this.records.pathsOf(id);
    if (busy || this.isInUse(id, folder)) return { id, folder, keptBecause: IN_USE };
    const keptBecause = await this.records
      .withLock(id, async (open) => {
        const record = this.records.get(id);
        folder = record?.checkout.top ?? folder;
        if (!record && !this.records.isDisposable(id)) return 'This agent has no record of it.';
        const objection = record ? await this.objectionTo(record, stored, open) : null;
        if (this.isInUse(id, folder)) return IN_USE;
        if (objection === null && !dryRun) await this.discard(id, folder, record);
        return objection;
      })
      .catch((error: unknown) => `It could not be looked at: ${messageOf(error)}`);
    return { id, folder, keptBecause };
  }

  private isInUse(id: string, folder: string): boolean {
    return this.journal.all.some((entry) => {
      if (entry.state === 'ended') return false;
      const { assignment } = entry;
      const order = assignment.worktree ? orderOf(assignment) : undefined;
      const worksInside = innerPath(folder, realFolder(assignment.cwd) ?? assignment.cwd) !== null;
      return worksInside || [order, ...(order?.after ?? [])].some((each) => each?.id === id);
    });
  }

  private async objectionTo(record: WorktreeRecord, stored: string[], open: OpenRepository): Promise<string | null> {
    const { id, checkout, base } = record;
    if (this.records.isOpenInTerminal(id)) return 'Someone has it open, with leeway open.';
    if (!existsSync(checkout.top)) return null;
    if (!isThere(checkout)) return 'Its repository no longer knows it, so its files may be nowhere else.';
    const worktree = (await open(record.source)).in(checkout);
    if (await isDirty(worktree, leftOutOf(record))) return 'It has uncommitted work.';
    const stillThere = record.uncarried.filter((path) => !path.endsWith('/') && existsSync(join(checkout.top, path)));
    const uncarried = new Set([...stillThere, ...(await workOutsideCommits(record, worktree, open))]);
    if (uncarried.size > 0) return sentence(`It has work that no commit holds, in ${[...uncarried].join(', ')}.`);
    const head = await worktree.text(['rev-parse', 'HEAD']);
    if (head === base || stored.includes(head)) return null;
    const holders = await worktree.text([
      'for-each-ref',
      '--format=%(refname)',
      '--contains',
      head,
      'refs/heads',
      'refs/remotes',
    ]);
    const isMerged = holders.split('\n').some((ref) => ref !== '' && ref !== `refs/heads/${branchOf(id)}`);
    return isMerged ? null : 'Its commits are not at the hub, nor on any other branch.';
  }

  /** Moved aside at once and deleted afterwards, since the hub does not wait long for an answer. */
  private async discard(id: string, folder: string, record: WorktreeRecord | undefined): Promise<void> {
    const trash = join(this.records.root, '.trash');
    await this.records.markDisposable(id);
    await mkdir(trash, { recursive: true });
    await rename(folder, join(trash, randomUUID())).catch(() => rm(folder, { recursive: true, force: true }));
    for (const checkout of [record?.checkout, ...(record?.submodules ?? []).map((each) => each.checkout)]) {
      if (checkout && !(await servesAnother(checkout))) await rm(checkout.gitDir, { recursive: true, force: true });
    }
    await rm(this.records.pathsOf(id).state, { recursive: true, force: true });
    this.log.failuresOf(
      'Deleting a worktree',
      this.emptying(() => empty(trash)),
    );
  }
}

/** Its owner may have moved the worktree, or git may have given a pruned one's name to another. */
async function servesAnother({ top, gitDir }: Checkout): Promise<boolean> {
  const pointer = await readFile(join(gitDir, 'gitdir'), 'utf8').catch(() => null);
  return pointer !== null && resolve(gitDir, pointer.trimEnd()) !== join(top, '.git');
}

async function empty(folder: string): Promise<void> {
  for (const name of await readdir(folder)) await rm(join(folder, name), { recursive: true, force: true });
}
