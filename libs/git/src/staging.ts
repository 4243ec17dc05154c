import { cp, mkdtemp, rename, rm, utimes } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '@leeway/home/user-error';
import { HOUR_MS } from '@leeway/protocol/durations';
import { editsIn, RAW } from './edits.js';
import type { Repository } from './repository.js';

export interface Staged {
  tree: string;
  /** What git cannot hold: nested repositories, and names such as `.GIT`. */
  refused: string[];
}

/** Stages all that git does not ignore, apart from the untracked paths in `leftOut`. */
export function stageAll(repository: Repository, leftOut: readonly string[]): Promise<Staged> {
  return withIndexCopy(repository, repository.checkout.gitDir, async (copy) => {
    const checkedAt = new Date();
    const staged = await stageIn(copy, repository, leftOut);
    await utimes(copy, checkedAt, checkedAt);
    await rename(copy, indexOf(repository));
    return staged;
  });
}

/** The tree that `stageAll` would give, with the index left as it is. */
export function snapshot(repository: Repository, leftOut: readonly string[]): Promise<Staged> {
  return withIndexCopy(repository, tmpdir(), (copy) => stageIn(copy, repository, leftOut)).catch((cause: unknown) => {
    throw new UserError(`The uncommitted changes cannot be read: ${(cause as Error).message}.`, { cause });
  });
}

function indexOf({ checkout }: Repository): string {
  return join(checkout.gitDir, 'index');
}

async function withIndexCopy(
  repository: Repository,
  parentFolder: string,
  work: (copy: string) => Promise<Staged>,
): Promise<Staged> {
  const folder = await mkdtemp(join(parentFolder, 'leeway-index-'));
  const copy = join(folder, 'index');
  try {
    if (existsSync(indexOf(repository))) await cp(indexOf(repository), copy, { preserveTimestamps: true });
    else await repository.withIndex(copy).run(['read-tree', '--empty']);
    return await work(copy);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/**
 * Each git command reads again every file that is as new as the index, which in a new checkout is all of them. Once is
 * enough, so after `editsIn` the index is dated ahead, and what changed is made to forget its recorded size and times.
 */
async function stageIn(index: string, repository: Repository, leftOut: readonly string[]): Promise<Staged> {
  const staging = repository.withIndex(index);
  const { deleted, changed, untracked } = await editsIn(staging, leftOut);
  const trusting = async (args: string[], lines: string[] = []): ReturnType<Repository['run']> => {
    const ahead = new Date(Date.now() + HOUR_MS);
    await utimes(index, ahead, ahead);
    return staging.run(args, { input: Buffer.from(lines.join('\0'), RAW) });
  };
  const update = async (lines: string[], ...options: string[]): Promise<string> =>
    lines.length === 0 ? '' : (await trusting(['update-index', '-z', ...options], lines)).errors;

  const nested = untracked.filter((path) => path.endsWith('/'));
  const files = untracked.filter((path) => !path.endsWith('/'));
  const entries = [...deleted.map((entry) => ({ ...entry, mode: '0' })), ...changed];
  await update(
    entries.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}`),
    '--index-info',
  );
  const said = await update(
    [...changed.map(({ path }) => path), ...files],
    '--add',
    '--remove',
    '--replace',
    '--stdin',
  );
  const invalid = said.match(/(?<=^Ignoring path ).*/gm) ?? [];
  const refused = [...nested.map((path) => Buffer.from(path, RAW).toString()), ...invalid];
  return { tree: (await trusting(['write-tree'])).output.toString().trimEnd(), refused };
}
