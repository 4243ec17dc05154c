import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Repository } from '@leeway/git';
import { lockFolder } from '@leeway/home/lock';
import { homePaths } from '@leeway/home/paths';
import { UserError } from '@leeway/home/user-error';
import { sourceFolderOf, type WorktreePaths, worktreePaths, worktreeStatesFolder } from '@leeway/home/worktree-paths';
import { Injectable } from '@nestjs/common';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { AgentOptions } from '../platform/agent-options.js';
import { realFolder } from '../platform/allowed-folders.js';
import { Reporter } from '../uplink/reporter.js';
import { Repositories } from './repositories.js';

const LOCK_RETRY_MS = 100;

const checkoutSchema = z.object({ top: z.string(), gitDir: z.string() });

const submoduleSchema = z.object({
  /** From the top of the worktree. */
  path: z.string(),
  commit: z.string(),
  /** Null where it was left empty. */
  checkout: checkoutSchema.nullable(),
});
export type Submodule = z.infer<typeof submoduleSchema>;

const recordSchema = z.object({
  id: z.string(),
  /** The top of the owner's checkout. */
  source: z.string(),
  checkout: checkoutSchema,
  /** What the request named, or else the machine's HEAD. */
  origin: z.string(),
  /** `origin`, with the changes of the tasks that it comes after. */
  base: z.string(),
  /** The last that was collected. */
  commit: z.string(),
  /** Both by its own file system's clock. Until the first, no task or set-up had run in it. */
  checkedOutAtMs: z.number().optional(),
  setUpAtMs: z.number().optional(),
  /** Its set-up command has succeeded, or it needs none. No task has worked in it before that. */
  ready: z.boolean(),
  /** These two are never committed. */
  copied: z.array(z.string()),
  madeBySetup: z.array(z.string()),
  submodules: z.array(submoduleSchema),
  /** Work that no commit could take. */
  uncarried: z.array(z.string()),
  notes: z.array(z.string()),
});
/** Written only once the checkout is whole. */
export type WorktreeRecord = z.infer<typeof recordSchema>;

/** What this machine knows of each worktree that it has made. */
@Injectable()
export class WorktreeRecords {
  /** With links resolved, as git and the harnesses name the folders in it. */
  readonly root: string;

  constructor(
    private readonly options: AgentOptions,
    private readonly repositories: Repositories,
    reporter: Reporter,
  ) {
    const { worktrees } = homePaths(options.env);
    for (const folder of [worktrees, worktreeStatesFolder(options.env)])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.root = realFolder(worktrees) ?? worktrees;
    reporter.contribute('worktrees', () => this.root);
  }

  get ids(): string[] {
    const entries = readdirSync(worktreeStatesFolder(this.options.env), { withFileTypes: true });
    return entries.flatMap((entry) => (entry.isDirectory() ? [entry.name] : [])).filter((id) => this.exists(id));
  }

  pathsOf(id: string): WorktreePaths {
    return { ...worktreePaths(this.options.env, id), folder: join(this.root, id) };
  }

  get(id: string): WorktreeRecord | undefined {
    const file = this.fileOf(id, 'record.json');
    if (!existsSync(file)) return undefined;
    try {
      return recordSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    } catch (cause) {
      throw new UserError(`${file} cannot be read, so ${this.pathsOf(id).folder} is left as it is.`, { cause });
    }
  }

  /** The worktree that a real folder is in. */
  around(folder: string): WorktreeRecord | undefined {
    const [id = ''] = relative(this.root, folder).split(sep);
    return id === '' || id === '..' ? undefined : this.get(id);
  }

  /** The same place in the owner's checkout, for a folder that is in a worktree. */
  sourceOf(folder: string): string {
    return sourceFolderOf(this.options.env, folder);
  }

  async put(record: WorktreeRecord): Promise<WorktreeRecord> {
    await writeFileAtomic(this.fileOf(record.id, 'record.json'), JSON.stringify(record), { mode: 0o600 });
    await rm(this.fileOf(record.id, 'disposable'), { force: true });
    return record;
  }

  /** Says that its folder holds no work: it is about to be made or removed, and may be found half so. */
  async markDisposable(id: string): Promise<void> {
    await writeFileAtomic(this.fileOf(id, 'disposable'), '', { fsync: false });
    await rm(this.fileOf(id, 'record.json'), { force: true });
  }

  isDisposable(id: string): boolean {
    return existsSync(this.fileOf(id, 'disposable')) && !existsSync(this.fileOf(id, 'record.json'));
  }

  isOpenInTerminal(id: string): boolean {
    const lock = lockFolder(this.pathsOf(id).terminal);
    lock?.release();
    return lock === null;
  }

  /** Waits for whatever git a killed agent left working on it. The repository given is the owner's checkout. */
  async withLock<Answer>(
    id: string,
    work: (open: (folder: string) => Promise<Repository>) => Promise<Answer>,
  ): Promise<Answer> {
    let lock;
    while (!(lock = lockFolder(this.pathsOf(id).state))) await sleep(LOCK_RETRY_MS);
    const { descriptor } = lock;
    try {
      return await work(async (folder) => (await this.repositories.open(folder)).holding(descriptor));
    } finally {
      lock.release();
    }
  }

  private exists(id: string): boolean {
    return existsSync(this.fileOf(id, 'record.json')) || existsSync(this.fileOf(id, 'disposable'));
  }

  private fileOf(id: string, name: 'record.json' | 'disposable'): string {
    return join(this.pathsOf(id).state, name);
  }
}

export type OpenRepository = (folder: string) => Promise<Repository>;
