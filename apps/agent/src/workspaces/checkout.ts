import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { GitError, obtain, type Repository, shortId } from '@leeway/git';
import { UserError } from '@leeway/home/user-error';
import pLimit from 'p-limit';
import { realFolder } from '../platform/allowed-folders.js';
import { messageOf } from '../platform/sentence.js';
import type { OpenRepository, Submodule } from './worktree-records.js';

const NAMED_PATHS = 8;
const NO_BUNDLES = { bundles: [], download: () => Promise.reject(new Error('there are none')) };

/** Git reads every worktree's files as it adds one, and fails on those that another has half written. */
const oneAtATime = pLimit(1);

/** A new worktree at a commit, on no branch. */
export async function checkOut(repository: Repository, top: string, commit: string): Promise<Repository> {
  // Forced twice, to replace the entry of a half-made one, which git leaves locked.
  const add = ['worktree', 'add', '--quiet', '--force', '--force', '--detach', '--no-checkout', top, commit];
  await oneAtATime(() => repository.run(add));
  const pointer = await readFile(join(top, '.git'), 'utf8');
  const worktree = repository.in({ top, gitDir: resolve(top, pointer.slice('gitdir: '.length, -1)) });
  await worktree.run(['-c', 'checkout.workers=0', 'read-tree', '-u', '--reset', 'HEAD']);
  return worktree;
}

export interface EarlierWork {
  id: string;
  commit: string;
}

/** Merges the work of the tasks that this one comes after, and answers with the commit that it starts from. */
export async function mergeIn(worktree: Repository, earlier: EarlierWork[]): Promise<string> {
  for (const { id, commit } of earlier) {
    const plainly = ['--quiet', '--ff', '--no-edit', '--no-gpg-sign', '--no-verify-signatures'];
    await worktree
      .run(['merge', ...plainly, '-m', `Merge the changes of ${id}`, commit])
      .catch(async (cause: unknown) => {
        if (!(cause instanceof GitError)) throw cause;
        const unmerged = await worktree.text(['ls-files', '-z', '--unmerged']);
        const files = [...new Set(unmerged.match(/(?<=\t)[^\0]+/g))];
        const why = files.length > 0 ? `they conflict in ${files.join(', ')}` : cause.message;
        throw new UserError(`The changes of ${id}, which it comes after, cannot be merged into its base: ${why}.`);
      });
  }
  return worktree.text(['rev-parse', 'HEAD']);
}

/** Fills each submodule that the owner's checkout has, from that one's own repository. */
export async function checkOutSubmodules(
  worktree: Repository,
  source: string,
  open: OpenRepository,
): Promise<{ submodules: Submodule[]; notes: string[] }> {
  const made = { submodules: [] as Submodule[], notes: [] as string[] };
  const fill = async (parent: Repository, prefix: string): Promise<void> => {
    if (!existsSync(join(parent.top, '.gitmodules'))) return;
    const staged = await parent.text(['ls-files', '-z', '--stage']);
    for (const [, commit = '', name = ''] of staged.matchAll(/(?<=^|\0)160000 (\w+) 0\t([^\0]+)/g)) {
      const path = join(prefix, name);
      const filled = await checkOutSubmodule(join(source, path), join(worktree.top, path), commit, open).catch(
        (error: unknown) =>
          void made.notes.push(`It lacks the submodule ${path} at ${shortId(commit)}: ${messageOf(error)}`),
      );
      made.submodules.push({ path, commit, checkout: filled?.checkout ?? null });
      if (filled) await fill(filled, path);
    }
  };
  await fill(worktree, '');
  return made;
}

async function checkOutSubmodule(own: string, top: string, commit: string, open: OpenRepository): Promise<Repository> {
  if (realFolder(own) !== own || !existsSync(join(own, '.git'))) throw new UserError(`${own} is not checked out.`);
  const repository = await open(own);
  await obtain(repository, [commit], NO_BUNDLES);
  return checkOut(repository, top, commit);
}

/** For a project with no rules, whose owner may not have thought of `.env` or `node_modules`. */
export async function ignoredIn(source: Repository): Promise<string[]> {
  const listed = await source.text(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const paths = (listed.match(/[^\0]+/g) ?? []).sort((one, other) => one.split('/').length - other.split('/').length);
  const some = `${paths.slice(0, NAMED_PATHS).join(', ')}${paths.length > NAMED_PATHS ? ' and more' : ''}`;
  const fix = "A project's --copy and --setup, in leeway allow, bring such things in.";
  return paths.length > 0 ? [`It lacks what git ignores in ${source.top}: ${some}. ${fix}`] : [];
}

/** What else it lacks of the owner's own checkout, or has only as git stores it. */
export async function shortcomingsOf(worktree: Repository): Promise<string[]> {
  const mayUseLfs = existsSync(join(worktree.top, '.gitattributes'));
  const filters = new Set([...worktree.named('filter'), ...(mayUseLfs ? ['lfs'] : [])]);
  const notes = worktree.shallow ? ['It lacks older history, since its repository is a shallow clone.'] : [];
  for (const filter of [...filters].filter((name) => /^[\w-]+$/.test(name))) {
    const [example] = (await worktree.text(['ls-files', '-z', '--', `:(attr:filter=${filter})`])).split('\0', 1);
    if (!example) continue;
    notes.push(
      filter === 'lfs'
        ? `It lacks the contents of Git LFS files, such as ${example}: they are pointers.`
        : `The git filter ${filter} is not run, so files such as ${example} are checked out and committed unconverted.`,
    );
  }
  return notes;
}
