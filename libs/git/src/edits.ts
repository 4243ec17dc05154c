import { rm } from 'node:fs/promises';
import type { Repository } from './repository.js';

/** A file's name is bytes, which need not be UTF-8. In Latin-1 any bytes make a string, and come back the same. */
export const RAW = 'latin1';

const UNTRACKED = ['ls-files', '-z', '--others', '--exclude-standard'];

/** A tracked file that differs from the index, as the index has it. Its path is `RAW`. */
export interface Edit {
  mode: string;
  blob: string;
  path: string;
  deleted: boolean;
}

/** Not `git add`, which runs git inside nested repositories, under a config that a task may have written. */
export async function editsIn(repository: Repository, paths: readonly string[]): Promise<Edit[]> {
  if (paths.length === 0) return [];
  const diff = ['--literal-pathspecs', 'diff-files', '-z', '--raw', '--no-abbrev', '--ignore-submodules=dirty', '--'];
  const listed = (await repository.run([...diff, ...paths])).output.toString(RAW);
  return [...listed.matchAll(/:(\d+) \d+ (\w+) \w+ (.)\0([^\0]+)\0/g)].map(
    ([, mode = '', blob = '', status, path = '']) => ({ mode, blob, path, deleted: status === 'D' }),
  );
}

/** `RAW`, and apart from those in `leftOut`. A repository within the work tree is one path, with a slash at its end. */
export async function newPathsIn(repository: Repository, leftOut: readonly string[]): Promise<string[]> {
  return without(leftOut, pathsIn((await repository.run(UNTRACKED)).output.toString(RAW)));
}

/** Whether anything is uncommitted, apart from the untracked paths in `leftOut`. It writes nothing. */
export async function isDirty(repository: Repository, leftOut: readonly string[]): Promise<boolean> {
  const untracked = `--untracked-files=${leftOut.length > 0 ? 'all' : 'normal'}`;
  const status = ['status', '--porcelain', '-z', untracked, '--ignore-submodules=dirty', '--no-renames'];
  const lines = pathsIn((await repository.run(status)).output.toString(RAW));
  const others = lines.flatMap((line) => (line.startsWith('?? ') ? line.slice('?? '.length) : []));
  return others.length < lines.length || without(leftOut, others).length > 0;
}

/** Each file that is neither tracked nor ignored. */
export async function untrackedFiles(repository: Repository): Promise<string[]> {
  return pathsIn(await repository.text(UNTRACKED));
}

/** The same, where a folder of nothing else is one path. */
export async function untrackedPaths(repository: Repository): Promise<string[]> {
  return pathsIn(await repository.text([...UNTRACKED, '--directory', '--no-empty-directory']));
}

/** Puts the work tree back as HEAD has it. Ignored files, nested repositories and `leftOut` stay. */
export async function discardEdits(repository: Repository, leftOut: readonly string[]): Promise<void> {
  await repository.run(['read-tree', '-u', '--reset', 'HEAD']);
  for (const path of (await newPathsIn(repository, leftOut)).filter((each) => !each.endsWith('/'))) {
    await rm(Buffer.concat([Buffer.from(`${repository.top}/`), Buffer.from(path, RAW)]), { force: true });
  }
}

/** A test of whether a path is one of these, or inside one. It costs the path's depth, however many there are. */
export function isUnder(paths: readonly string[]): (path: string) => boolean {
  const tops = new Set(paths.map((path) => path.replace(/\/$/, '')));
  return (path) => path.split('/').some((_, depth, steps) => tops.has(steps.slice(0, depth + 1).join('/')));
}

function without(leftOut: readonly string[], rawPaths: string[]): string[] {
  const isLeftOut = isUnder(leftOut.map((path) => Buffer.from(path).toString(RAW)));
  return rawPaths.filter((path) => !isLeftOut(path));
}

function pathsIn(listed: string): string[] {
  return listed.match(/[^\0]+/g) ?? [];
}
