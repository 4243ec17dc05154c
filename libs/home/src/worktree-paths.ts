import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { homePaths } from './paths.js';

export interface WorktreePaths {
  /** The checkout. */
  folder: string;
  /** What the agent knows of it, out of the task's reach. Locked while git works on the checkout. */
  state: string;
  /** Locked while `leeway open` has a person in it. */
  terminal: string;
}

/** In 0.1.0, a worktree was made in a folder of this name, inside the task's own. */
export const OLD_WORKTREES_FOLDER = '.leeway-worktrees';

export function worktreeStatesFolder(env: NodeJS.ProcessEnv): string {
  return join(homePaths(env).agentFolder, 'worktrees');
}

export function worktreePaths(env: NodeJS.ProcessEnv, id: string): WorktreePaths {
  const state = join(worktreeStatesFolder(env), id);
  return { folder: join(homePaths(env).worktrees, id), state, terminal: join(state, 'terminal') };
}

/** Whether a real folder is, or is in, a worktree that Leeway made. */
export function isInTaskWorktree(env: NodeJS.ProcessEnv, folder: string): boolean {
  const { worktrees } = homePaths(env);
  const isInHome = existsSync(worktrees) && folder.startsWith(realpathSync.native(worktrees) + sep);
  return isInHome || folder.split(sep).includes(OLD_WORKTREES_FOLDER);
}

/** For a real folder in one of Leeway's worktrees, the same place in the owner's checkout. Any other is its own source. */
export function sourceFolderOf(env: NodeJS.ProcessEnv, folder: string): string {
  try {
    const [id = ''] = relative(realpathSync.native(homePaths(env).worktrees), folder).split(sep);
    if (id === '' || id === '..') return folder;
    const text = readFileSync(join(worktreePaths(env, id).state, 'record.json'), 'utf8');
    const { source, checkout } = JSON.parse(text) as { source: string; checkout: { top: string } };
    return join(source, relative(checkout.top, folder));
  } catch {
    // With no record that can be read, it is a folder like any other.
    return folder;
  }
}
