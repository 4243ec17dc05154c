import { join } from 'node:path';
import type { Config } from '@leeway/home/config';
import { shellLine } from '@leeway/home/shell-line';
import type { Assignment } from '@leeway/protocol';
import { isAllowed, realFolder } from '../platform/allowed-folders.js';
import { fenceHere } from '../platform/fences.js';
import type { WorktreeRecords } from '../workspaces/worktree-records.js';

/** Why this machine's own config or a fence forbids the work, or null. The hub has checked too, but is not trusted to. */
export function refusalOf(
  { cwd, work, fences = [], worktreeOrder }: Pick<Assignment, 'cwd' | 'work' | 'fences' | 'worktreeOrder'>,
  config: Config,
  worktrees: WorktreeRecords,
): string | null {
  const real = realFolder(cwd);
  if (real === null) return `There is no folder ${cwd} on this machine.`;
  // A task's children work in its worktree, which is allowed wherever the checkout that it came from is.
  const source = worktrees.sourceOf(real);
  const named = real === cwd ? cwd : `${cwd} leads to ${real}, which`;
  if (!isAllowed(source, config)) {
    return `${named} is not allowed on this machine. To allow it, run there: ${shellLine(['leeway', 'allow', real])}`;
  }
  if (work.kind === 'command' && !config.allowCommands) {
    return 'Commands are not allowed on this machine. To allow them, run there: leeway allow --commands';
  }
  if (work.kind === 'endpoint' && !Object.hasOwn(config.endpoints, work.endpoint)) {
    return `This machine's config has no endpoint named ${work.endpoint}.`;
  }
  if (work.kind === 'command') return null;
  const fence = fenceHere(fences, work, join(source, worktreeOrder?.subfolder ?? ''), config);
  const viewer = work.kind === 'harness' ? work.accountLabel : work.endpoint;
  return fence && `${named} is closed to ${viewer} (${fence}).`;
}
