import { UserError } from '@leeway/home/user-error';
import { writeFiles } from '@leeway/simulation';
import { execFileSync } from 'node:child_process';
import { dirname } from 'node:path';
import { SHOP } from './shop.js';

/** With none of the person's own git config, which might sign commits or run hooks. */
function git(cwd: string, ...args: string[]): void {
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: '1' };
  const author = ['-c', 'user.name=Leeway demo', '-c', 'user.email=demo@leeway.invalid'];
  try {
    execFileSync('git', [...author, ...args], { cwd, env, stdio: 'pipe' });
  } catch (cause) {
    throw new UserError(`The demo needs git, which failed: ${(cause as Error).message}`, { cause });
  }
}

export function createShop(folder: string): void {
  writeFiles(folder, SHOP);
  git(folder, 'init', '--initial-branch=main');
  git(folder, 'add', '.');
  git(folder, 'commit', '--message=Price a basket');
}

export function cloneShop(origin: string, folder: string): void {
  git(dirname(folder), 'clone', origin, folder);
}
