import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '@leeway/home/user-error';
import { type Repository, shortId } from './repository.js';
import { GitError } from './run-git.js';

/**
 * These are git's own bundles, made and read here one step below `git bundle`: that needs a ref for each commit,
 * and before git 2.46 a fetch from a bundle skips the object checks.
 */
interface Bundle {
  prerequisites: string[];
  pack: Buffer;
}

const SHA1_CHARACTERS = 40;
/** Old, honest histories have these, and none of them can harm a checkout. */
const HARMLESS = ['zeroPaddedFilemode', 'zeroPaddedDate', 'badTimezone', 'badEmail', 'missingSpaceBeforeDate'];

/** The commit is neither here, nor in the bundles, nor at a remote. */
export class OutOfReach extends UserError {}

/** A bundle of what leads to `commit`, less what `without` (`rev-list` arguments) leads to. */
export async function createBundle(
  repository: Repository,
  commit: string,
  without: string[],
  mostBytes: number,
): Promise<Buffer | 'empty' | 'too-large'> {
  // A shallow clone's oldest commits came from a remote, and their parents are not here to be sent.
  const edge = repository.shallow ? await readFile(join(repository.commonDir, 'shallow'), 'utf8') : '';
  const listed = await repository.text(['rev-list', '--boundary', commit, '--stdin', '--not', ...without, '--'], {
    input: edge.replace(/^(?=.)/gm, '^'),
  });
  if (listed === '') return 'empty';
  const boundary = listed.split('\n').filter((line) => line.startsWith('-'));
  const format = commit.length === SHA1_CHARACTERS ? ['# v2 git bundle'] : ['# v3 git bundle', '@object-format=sha256'];
  const header = Buffer.from([...format, ...boundary, `${commit} HEAD`, '', ''].join('\n'));
  const { output, cut } = await repository.run(
    ['pack-objects', '--quiet', '--revs', '--thin', '--delta-base-offset', '--stdout'],
    {
      input: [commit, ...boundary.map((line) => `^${line.slice(1)}`), ''].join('\n'),
      mostBytes: mostBytes - header.length,
    },
  );
  return cut ? 'too-large' : Buffer.concat([header, output]);
}

export interface Sources {
  /** In order: each may build on those before it. */
  bundles: readonly string[];
  download: (id: string) => Promise<Buffer>;
  signal?: AbortSignal;
}

/** Brings commits into a repository from bundles, and what those build on from its own remotes. No branch moves. */
export async function obtain(repository: Repository, commits: string[], sources: Sources): Promise<void> {
  let missing = await missingOf(repository, commits);
  const last = sources.bundles.at(-1);
  if (missing.length > 0 && last !== undefined) {
    const { prerequisites, pack } = parseBundle(await sources.download(last));
    await obtain(repository, prerequisites, { ...sources, bundles: sources.bundles.slice(0, -1) });
    const strict = `--strict=${HARMLESS.map((finding) => `${finding}=ignore`).join()}`;
    await repository.run(['index-pack', '--stdin', '--fix-thin', strict], { input: pack });
    missing = await missingOf(repository, missing);
  }
  if (missing.length > 0) await fetchFromRemotes(repository, missing, sources.signal);
}

function parseBundle(bytes: Buffer): Bundle {
  const end = bytes.indexOf('\n\n');
  const header = bytes.toString('utf8', 0, Math.max(0, end));
  if (!/^# v[23] git bundle\n/.test(header)) throw new UserError('What was uploaded is not a git bundle.');
  return { prerequisites: header.match(/(?<=^-)[0-9a-f]{40,64}/gm) ?? [], pack: bytes.subarray(end + 2) };
}

async function missingOf(repository: Repository, commits: string[]): Promise<string[]> {
  if (commits.length === 0) return [];
  const found = await repository.text(['cat-file', '--batch-check=%(objecttype)'], {
    input: `${commits.join('\n')}\n`,
  });
  const types = found.split('\n');
  return commits.filter((_, index) => types[index] !== 'commit');
}

async function fetchFromRemotes(repository: Repository, commits: string[], signal?: AbortSignal): Promise<void> {
  const failures: string[] = [];
  for (const remote of repository.named('remote')) {
    // `--keep` stores the pack whole or not at all, so a commit that is here always has its files.
    const quietly = ['--quiet', '--keep', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
    try {
      // Without the lock, which an ssh or credential daemon started by git would keep for good.
      await repository.run(['fetch', ...quietly, '--', remote, ...commits], { signal, lockDescriptor: undefined });
      return;
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      failures.push(`${remote} did not give it (${error.message})`);
    }
  }
  const clone = `${repository.shallow ? 'The shallow clone' : 'The repository'} at ${repository.top}`;
  const tried = failures.length > 0 ? failures.join(', and ') : 'it has no remote';
  throw new OutOfReach(`${clone} lacks the commit ${shortId(commits[0] ?? '')}, and ${tried}.`);
}
