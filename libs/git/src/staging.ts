import { cp, mkdtemp, rm } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '@leeway/home/user-error';
import type { Repository } from './repository.js';

/** A file's name is bytes, which need not be UTF-8. In Latin-1 any bytes make a string, and come back the same. */
const RAW = 'latin1';

/** How a work tree differs from its index. Paths are `RAW`. */
interface Edits {
  deleted: string[];
  changed: string[];
  /** A repository within the work tree is listed as one path, with a slash at its end. */
  untracked: string[];
}

/** Not `git add`, which runs git inside nested repositories, under a config that a task may have written. */
async function editsIn(repository: Repository, leftOut: readonly string[]): Promise<Edits> {
  const [differing, others] = await Promise.all([
    repository.run(['diff-files', '-z', '--name-status', '--ignore-submodules=dirty']),
    repository.run(['ls-files', '-z', '--others', '--exclude-standard']),
  ]);
  const tracked = [...differing.output.toString(RAW).matchAll(/(.)\0([^\0]+)\0/g)];
  const withStatus = (wanted: (status?: string) => boolean): string[] =>
    tracked.flatMap(([, status, path = '']) => (wanted(status) ? [path] : []));
  const excluded = leftOut.map((path) => `${Buffer.from(path).toString(RAW).replace(/\/$/, '')}/`);
  return {
    deleted: withStatus((status) => status === 'D'),
    changed: withStatus((status) => status !== 'D'),
    untracked: (others.output.toString(RAW).match(/[^\0]+/g) ?? []).filter(
      (path) => !excluded.some((prefix) => `${path}/`.startsWith(prefix)),
    ),
  };
}

export interface Staged {
  tree: string;
  /** What git cannot hold: nested repositories, and names such as `.GIT`. */
  refused: string[];
}

/** Stages all that git does not ignore, apart from the untracked paths in `leftOut`. */
export async function stageAll(repository: Repository, leftOut: readonly string[]): Promise<Staged> {
  const { deleted, changed, untracked } = await editsIn(repository, leftOut);
  const update = async (paths: string[], ...options: string[]): Promise<string> => {
    if (paths.length === 0) return '';
    const input = Buffer.from(paths.join('\0'), RAW);
    return (await repository.run(['update-index', ...options, '-z', '--stdin'], { input })).errors;
  };
  const nested = untracked.filter((path) => path.endsWith('/'));
  const files = untracked.filter((path) => !path.endsWith('/'));
  await update(deleted, '--force-remove');
  const said = await update([...changed, ...files], '--add', '--remove', '--replace');
  const invalid = said.match(/(?<=^Ignoring path ).*/gm) ?? [];
  const refused = [...nested.map((path) => Buffer.from(path, RAW).toString()), ...invalid];
  return { tree: await repository.text(['write-tree']), refused };
}

/** The tree that `stageAll` would give, with the index left as it is. */
export async function snapshot(repository: Repository, leftOut: readonly string[]): Promise<Staged> {
  const folder = await mkdtemp(join(tmpdir(), 'leeway-index-'));
  const [index, copy] = [join(repository.checkout.gitDir, 'index'), join(folder, 'index')];
  try {
    // Git tells by the index's own time which files to read again.
    if (existsSync(index)) await cp(index, copy, { preserveTimestamps: true });
    return await stageAll(repository.withIndex(copy), leftOut);
  } catch (cause) {
    throw new UserError(`The uncommitted changes cannot be read: ${(cause as Error).message}.`, { cause });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Whether anything is uncommitted. It writes nothing. */
export async function isDirty(repository: Repository, leftOut: readonly string[]): Promise<boolean> {
  const paths = ['.', ...leftOut.map((path) => `:(exclude,literal)${path}`)];
  const status = ['status', '--porcelain', '--untracked-files=normal', '--ignore-submodules=dirty', '--no-renames'];
  return (await repository.text([...status, '--', ...paths])) !== '';
}

/** What is neither tracked nor ignored. A folder of nothing else is one path. */
export async function untrackedPaths(repository: Repository): Promise<string[]> {
  const others = ['ls-files', '-z', '--others', '--exclude-standard', '--directory', '--no-empty-directory'];
  return (await repository.text(others)).match(/[^\0]+/g) ?? [];
}

/** Puts the work tree back as HEAD has it. Ignored files, nested repositories and `leftOut` stay. */
export async function discardEdits(repository: Repository, leftOut: readonly string[]): Promise<void> {
  await repository.run(['read-tree', '-u', '--reset', 'HEAD']);
  const { untracked } = await editsIn(repository, leftOut);
  for (const path of untracked.filter((each) => !each.endsWith('/'))) {
    await rm(Buffer.concat([Buffer.from(`${repository.top}/`), Buffer.from(path, RAW)]), { force: true });
  }
}
