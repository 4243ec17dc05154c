import { cp, mkdtemp, rename, rm, utimes } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '@leeway/home/user-error';
import { HOUR_MS } from '@leeway/protocol/durations';
import { type Edit, editsIn, newPathsIn, RAW } from './edits.js';
import { writtenSince } from './file-times.js';
import type { Repository } from './repository.js';

export interface Staged {
  tree: string;
  /** What git cannot hold: nested repositories, and names such as `.GIT`. */
  refused: string[];
}

/**
 * Stages all that git does not ignore, apart from the untracked paths in `leftOut`.
 * `checkedOutAtMs`, from `nowIn`, says that until then nothing but git wrote to a tracked file.
 */
export function stageAll(repository: Repository, leftOut: readonly string[], checkedOutAtMs?: number): Promise<Staged> {
  return withIndexCopy(repository, repository.checkout.gitDir, async (copy) => {
    const checkedAt = new Date();
    const staged = await stageIn(copy, repository, leftOut, checkedOutAtMs);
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
 * Git records whole seconds, so each command reads again every file from the same second as the index, which in a new
 * checkout is all of them. With an index that is dated ahead, it trusts their sizes and times instead.
 */
async function trusting(index: string, repository: Repository): Promise<Repository> {
  const ahead = new Date(Date.now() + HOUR_MS);
  await utimes(index, ahead, ahead);
  return repository.withIndex(index);
}

/** Git must still read the files in doubt, but once, and only those written since the checkout if they are known. */
async function editsByReading(repository: Repository, checkedOutAtMs: number | undefined): Promise<Edit[]> {
  const written = checkedOutAtMs === undefined ? null : await writtenSince(repository, checkedOutAtMs);
  return editsIn(repository, written ?? ['.']);
}

async function stageIn(
  index: string,
  repository: Repository,
  leftOut: readonly string[],
  checkedOutAtMs?: number,
): Promise<Staged> {
  const trusted = await trusting(index, repository);
  const [read, evident, listed] = await Promise.all([
    editsByReading(repository, checkedOutAtMs),
    editsIn(trusted, ['.']),
    newPathsIn(trusted, leftOut),
  ]);
  const update = async (lines: string[], ...options: string[]): Promise<string> => {
    if (lines.length === 0) return '';
    const input = Buffer.from(lines.join('\0'), RAW);
    return (await (await trusting(index, repository)).run(['update-index', '-z', ...options], { input })).errors;
  };

  const evidentPaths = new Set(evident.map(({ path }) => path));
  const hidden = read.filter(({ path }) => !evidentPaths.has(path));
  const gone = evident.filter(({ deleted }) => deleted);
  // Entered afresh, a file has no recorded size or times to match. A mode of 0 removes it.
  await update(
    [...gone, ...hidden].map(({ mode, blob, path, deleted }) => `${deleted ? '0' : mode} ${blob}\t${path}`),
    '--index-info',
  );
  // With `core.ignoreCase`, a file's old entry hides its new name.
  const untracked = gone.length > 0 ? await newPathsIn(repository.withIndex(index), leftOut) : listed;
  const changed = [...evident, ...hidden].flatMap(({ path, deleted }) => (deleted ? [] : path));
  const files = untracked.filter((path) => !path.endsWith('/'));
  const said = await update([...changed, ...files], '--add', '--remove', '--replace', '--stdin');
  const nested = untracked.filter((path) => path.endsWith('/')).map((path) => Buffer.from(path, RAW).toString());
  const invalid = said.match(/(?<=^Ignoring path ).*/gm) ?? [];
  return { tree: await (await trusting(index, repository)).text(['write-tree']), refused: [...nested, ...invalid] };
}
