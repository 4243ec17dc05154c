import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { UserError } from '@leeway/home/user-error';
import { MINUTE_MS } from '@leeway/protocol';
import { fileNameOf } from '../journal/entry-files.js';
import { realFolder } from '../platform/allowed-folders.js';
import { messageOf } from '../platform/sentence.js';

/** Inside the task's folder, so that a worktree is allowed wherever its folder is. */
const WORKTREES = '.leeway-worktrees';
const CHECKOUT_DEADLINE_MS = 10 * MINUTE_MS;

export interface Worktree {
  /** The task's own folder, as it lies within the worktree. */
  folder: string;
  branch: string;
}

/** A task has one worktree, which each of its attempts finds again. It is the task's work, so it is never removed. */
export async function worktreeFor(taskId: string, realCwd: string, env: NodeJS.ProcessEnv): Promise<Worktree> {
  const git = async (...args: string[]): Promise<string> => {
    // A repository's hooks are commands, which this machine may not allow.
    const safely = ['-c', 'core.hooksPath=/dev/null', '-c', 'core.fsmonitor=false', ...args];
    const { stdout } = await promisify(execFile)('git', safely, { cwd: realCwd, env, timeout: CHECKOUT_DEADLINE_MS });
    return stdout.replace(/\n$/, '');
  };
  const parent = join(realCwd, WORKTREES);
  const root = join(parent, fileNameOf(taskId));
  const branch = `leeway/${fileNameOf(taskId)}`;
  try {
    const within = await git('rev-parse', '--show-prefix');
    await git('rev-parse', '--verify', '--quiet', 'HEAD').catch(() => {
      throw new Error('its repository has no commit yet');
    });
    if (await mkdir(parent, { recursive: true })) await writeFile(join(parent, '.gitignore'), '*\n');
    if (realFolder(parent) !== parent) throw new Error(`${WORKTREES} is a link to somewhere else`);
    if (!existsSync(join(root, '.git'))) await git('worktree', 'add', '--quiet', '-b', branch, root);
    const folder = join(root, within).replace(/\/$/, '');
    await mkdir(folder, { recursive: true });
    return { folder, branch };
  } catch (cause) {
    const said = (cause as { stderr?: string }).stderr?.trim() || messageOf(cause);
    throw new UserError(`No git worktree could be made in ${realCwd}: ${said}`, { cause });
  }
}
