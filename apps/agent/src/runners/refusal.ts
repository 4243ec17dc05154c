import type { Config } from '@leeway/home/config';
import { shellLine } from '@leeway/home/shell-line';
import type { Assignment } from '@leeway/protocol';
import { isAllowed, realFolder } from '../platform/allowed-folders.js';
import type { WorktreeRecords } from '../workspaces/worktree-records.js';

/** Why this machine's own config forbids the work, or null. The hub has checked too, but is not trusted to. */
export function refusalOf(
  { cwd, work }: Pick<Assignment, 'cwd' | 'work'>,
  config: Config,
  worktrees: WorktreeRecords,
): string | null {
  const real = realFolder(cwd);
  if (real === null) return `There is no folder ${cwd} on this machine.`;
  // A task's children work in its worktree, which is allowed wherever the checkout that it came from is.
  if (!isAllowed(worktrees.sourceOf(real), config)) {
    const named = real === cwd ? cwd : `${cwd} leads to ${real}, which`;
    return `${named} is not allowed on this machine. To allow it, run there: ${shellLine(['leeway', 'allow', real])}`;
  }
  if (work.kind === 'command' && !config.allowCommands) {
    return 'Commands are not allowed on this machine. To allow them, run there: leeway allow --commands';
  }
  if (work.kind === 'endpoint' && !Object.hasOwn(config.endpoints, work.endpoint)) {
    return `This machine's config has no endpoint named ${work.endpoint}.`;
  }
  return null;
}
