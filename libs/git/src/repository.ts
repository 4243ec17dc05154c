import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '@leeway/home/user-error';
import { gitEnvironment, subsectionsOf, type Trust } from './environment.js';
import { type GitAnswer, type GitCall, GitError, runGit, unlessNo } from './run-git.js';

const ABSOLUTE = '--path-format=absolute';

export class NotARepository extends UserError {}

/** A work tree and its git folder. Every command names both, so nothing in the work tree can redirect it. */
export interface Checkout {
  top: string;
  gitDir: string;
}

interface Shared {
  /** The git folder that all of its worktrees share. */
  commonDir: string;
  config: ReadonlyMap<string, string>;
  env: NodeJS.ProcessEnv;
  lockDescriptor?: number;
}

type RunOptions = Partial<Omit<GitCall, 'cwd'>>;

export class Repository {
  private constructor(
    readonly checkout: Checkout,
    private readonly shared: Shared,
  ) {}

  /** The repository that a folder is in. */
  static async at(folder: string, env: NodeJS.ProcessEnv, trust: Trust): Promise<Repository> {
    const cwd = await realpath(folder);
    const ask = (...args: string[]): Promise<string> =>
      runGit(args, { cwd, env: gitEnvironment(env, trust) }).then(({ output }) => output.toString());
    const [found, listed] = await Promise.all([
      ask('rev-parse', ABSOLUTE, '--git-dir', '--git-common-dir', '--show-prefix'),
      ask('config', '--null', '--list'),
    ]).catch((error: unknown) => {
      const isOutside = error instanceof GitError && error.message.startsWith('not a git repository');
      throw isOutside ? new NotARepository(`${folder} is not a git repository, nor inside one.`) : error;
    });
    const [gitDir = '', commonDir = '', ...prefix] = found.slice(0, -1).split('\n');
    // An older git repeats the option that it does not know, and would also ignore every safeguard.
    if (gitDir === ABSOLUTE) throw new UserError('Worktrees need git 2.31 or later.');
    const config = new Map(listed.split('\0').map((entry) => entry.split('\n', 2) as [string, string]));
    return new Repository(
      { top: cwd.slice(0, cwd.length - prefix.join('\n').length), gitDir },
      { commonDir, config, env: gitEnvironment(env, trust, config) },
    );
  }

  get top(): string {
    return this.checkout.top;
  }

  get commonDir(): string {
    return this.shared.commonDir;
  }

  get shallow(): boolean {
    return existsSync(join(this.commonDir, 'shallow'));
  }

  /** The remotes, or the filters, that its config defines. */
  named(section: 'remote' | 'filter'): string[] {
    return subsectionsOf(this.shared.config, section);
  }

  /** Another of this repository's worktrees. */
  in(checkout: Checkout): Repository {
    return new Repository(checkout, this.shared);
  }

  /** The same, with a lock that each git process holds too. */
  holding(lockDescriptor: number): Repository {
    return new Repository(this.checkout, { ...this.shared, lockDescriptor });
  }

  /** The same, with an index of its own, so that the real one is not touched. */
  withIndex(file: string): Repository {
    return new Repository(this.checkout, { ...this.shared, env: { ...this.shared.env, GIT_INDEX_FILE: file } });
  }

  run(args: string[], options: RunOptions = {}): Promise<GitAnswer> {
    const { top, gitDir } = this.checkout;
    const env = { ...this.shared.env, ...options.env, GIT_DIR: gitDir, GIT_WORK_TREE: top };
    return runGit(args, { lockDescriptor: this.shared.lockDescriptor, ...options, cwd: top, env });
  }

  async text(args: string[], options?: RunOptions): Promise<string> {
    return (await this.run(args, options)).output.toString().replace(/\n$/, '');
  }

  /** The commit that a name or id stands for, or null. */
  commitOf(revision: string): Promise<string | null> {
    return unlessNo(this.text(['rev-parse', '--quiet', '--verify', '--end-of-options', `${revision}^{commit}`]));
  }

  /** Whether `commit` is `earlier`, or comes from it. */
  async contains(commit: string, earlier: string): Promise<boolean> {
    return commit === earlier || (await unlessNo(this.run(['merge-base', '--is-ancestor', earlier, commit]))) !== null;
  }
}

export function shortId(commit: string): string {
  return commit.slice(0, 10);
}
