import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { branchBeside, findBranch, nowIn, obtain, OutOfReach, type Repository, startBranch } from '@leeway/git';
import { UserError } from '@leeway/home/user-error';
import { branchOf, type WorktreeOrder } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { fileNameOf } from '../journal/entry-files.js';
import { messageOf } from '../platform/sentence.js';
import { ArtifactTransfers } from './artifact-transfers.js';
import { checkOut, checkOutSubmodules, type EarlierWork, ignoredIn, mergeIn, shortcomingsOf } from './checkout.js';
import { collect } from './collect.js';
import { copyIn } from './copying.js';
import { isThere } from './git-link.js';
import type { ProjectRules } from './project-rules.js';
import { type OpenRepository, type WorktreeRecord, WorktreeRecords } from './worktree-records.js';

const BY_HAND = 'Keep what was left uncommitted\n';

export interface Making {
  order: WorktreeOrder;
  /** The owner's checkout. */
  source: Repository;
  /** Whose HEAD is the base, if the order names none. */
  asked: Repository;
  rules: ProjectRules;
  open: OpenRepository;
  signal: AbortSignal;
}

interface Start {
  origin: string;
  /** Left out until the work of the tasks that it comes after is merged. */
  base?: string;
  commit: string;
}

/** The prepare phase: finds an attempt's worktree as it was left, or makes it at the commit that it starts from. */
@Injectable()
export class WorktreeMaker {
  constructor(
    private readonly records: WorktreeRecords,
    private readonly transfers: ArtifactTransfers,
  ) {}

  async findOrMake(making: Making, known: WorktreeRecord | undefined): Promise<WorktreeRecord> {
    const { source, order, open } = making;
    if (!known) return this.make(making, await this.startOf(making));

    const usable = isThere(known.checkout);
    const ready = known.ready || making.rules.setup === undefined;
    const found = usable && known.ready ? await collect(known, BY_HAND, source, open) : { ...known, ready };
    const commit = await this.latestOf(making, found, known.commit);
    if (usable && commit === found.commit) return this.records.put(found);
    if (usable && found.uncarried.length > 0) {
      const held = `${found.checkout.top} holds work that is nowhere else (${found.uncarried.join(', ')})`;
      throw new OutOfReach(`${held}, so it cannot be brought up to date.`);
    }
    if (!usable && existsSync(known.checkout.top)) {
      throw new OutOfReach(`Git no longer knows ${known.checkout.top}, so it is left as it is.`);
    }
    return this.make(making, { origin: known.origin, base: order.changes?.base ?? known.base, commit });
  }

  private async startOf(making: Making): Promise<Start> {
    const { order, asked } = making;
    if (order.changes) {
      const { base, commit, bundles } = order.changes;
      await this.fetch(making, commit, bundles ?? []);
      return {
        origin: order.base?.commit ?? base,
        base,
        commit: await withOwnCommits(making.source, order.id, commit),
      };
    }
    if (order.base) await this.fetch(making, order.base.commit, order.base.bundle ? [order.base.bundle] : []);
    const origin = order.base?.commit ?? (await asked.commitOf('HEAD'));
    if (origin === null) throw new UserError('its repository has no commit yet');
    return { origin, commit: origin };
  }

  /** Work may have gone on elsewhere since this machine's last attempt. */
  private async latestOf(making: Making, found: WorktreeRecord, lastCollected: string): Promise<string> {
    const { source, order } = making;
    let { commit } = found;
    if (order.changes) {
      const theirs = order.changes.commit;
      await this.fetch(making, theirs, order.changes.bundles ?? []);
      if (!(await source.contains(lastCollected, theirs))) {
        if (!(await source.contains(theirs, commit))) await branchBeside(source, branchOf(found.id), commit);
        commit = theirs;
      }
    }
    return withOwnCommits(source, found.id, commit);
  }

  private async make(making: Making, start: Start): Promise<WorktreeRecord> {
    const { id } = making.order;
    const top = this.records.pathsOf(id).folder;
    if (existsSync(top) && !this.records.get(id) && !this.records.isDisposable(id)) {
      throw new OutOfReach(`${top} is in the way, and this agent did not make it.`);
    }
    const earlier = start.base === undefined ? await this.earlierWork(making) : [];
    await this.records.markDisposable(id);
    const discard = (): Promise<void> => rm(top, { recursive: true, force: true });
    await discard();
    const record = await furnish(making, top, start, earlier).catch(async (error: unknown) => {
      await discard();
      throw error;
    });
    await this.records.put(record);
    await startBranch(making.source.in(record.checkout), branchOf(id), record.commit);
    return record;
  }

  /** A chain goes on while the hub is away, so what the hub has not heard of is taken from this machine's own records. */
  private async earlierWork(making: Making): Promise<EarlierWork[]> {
    const earlier = [];
    for (const { id, changes } of making.order.after) {
      const here = changes ? undefined : this.records.get(fileNameOf(id));
      if (here && here.commit !== here.origin && (await making.source.commitOf(here.commit))) {
        earlier.push({ id, commit: here.commit });
      }
      if (changes) {
        await this.fetch(making, changes.commit, changes.bundles ?? []);
        earlier.push({ id, commit: changes.commit });
      }
    }
    return earlier;
  }

  private async fetch({ source, signal }: Making, commit: string, bundles: string[]): Promise<void> {
    const download = (id: string): Promise<Buffer> => this.transfers.download(id, signal);
    await obtain(source, [commit], { bundles, download, signal }).catch((cause: unknown) => {
      if (cause instanceof OutOfReach) throw cause;
      throw new OutOfReach(`The commit that it starts from could not be brought here: ${messageOf(cause)}`, { cause });
    });
  }
}

/** The owner may have committed on the branch by hand. */
async function withOwnCommits(source: Repository, id: string, commit: string): Promise<string> {
  const branch = await findBranch(source, branchOf(id));
  return branch && (await source.contains(branch.tip, commit)) ? branch.tip : commit;
}

async function furnish(
  { order, source, rules, open }: Making,
  top: string,
  start: Start,
  earlier: EarlierWork[],
): Promise<WorktreeRecord> {
  const hasRules = rules.copy.length > 0 || rules.setup !== undefined;
  const [worktree, ignored] = await Promise.all([
    checkOut(source, top, start.commit),
    hasRules ? [] : ignoredIn(source),
  ]);
  const commit = earlier.length > 0 ? await mergeIn(worktree, earlier) : start.commit;
  const [{ submodules, notes }, shortcomings] = await Promise.all([
    checkOutSubmodules(worktree, source.top, open),
    shortcomingsOf(worktree),
  ]);
  const paths = rules.copy.map((path) => join(rules.within, path));
  const { copied, notes: uncopied } = await copyIn(source.top, top, paths);
  return {
    id: order.id,
    source: source.top,
    checkout: worktree.checkout,
    origin: start.origin,
    base: start.base ?? commit,
    commit,
    checkedOutAtMs: await nowIn(worktree),
    ready: rules.setup === undefined,
    copied,
    madeBySetup: [],
    submodules,
    uncarried: [],
    notes: [...notes, ...shortcomings, ...ignored, ...uncopied],
  };
}
