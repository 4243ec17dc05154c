import { existsSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Trust } from '@leeway/git';
import type { Confinement } from '@leeway/harness';
import { UserError } from '@leeway/home/user-error';
import type { BatchPart } from '@leeway/protocol';
import { DEFAULT_PERMISSION, narrowerPermission } from '@leeway/protocol/permissions';

/** A harness runs its MCP servers outside its sandbox, so this is what keeps a worker within its lead's bounds. */
export function confine(part: BatchPart, { permission, folder, sandboxed }: Confinement): BatchPart {
  const placed = part.project ? part : { ...part, cwd: resolve(folder, part.cwd ?? '.') };
  if (permission === 'full') return placed;
  if (part.command) {
    throw new UserError(
      'A plain command can do anything, and this session does not have full permission. Give a prompt.',
    );
  }
  const granted = narrowerPermission(part.permission ?? DEFAULT_PERMISSION, permission);
  if (sandboxed && granted === 'edit' && !(placed.cwd && isInside(placed.cwd, folder))) {
    throw new UserError(`This session may change only ${folder}. Elsewhere, ask for the permission "read-only".`);
  }
  return { ...placed, permission: granted };
}

/** A session may since have been narrowed, and must not go on with work that it could no longer hand out. */
export function refuseIfBeyond(request: BatchPart, confinement: Confinement): void {
  // A worktree is a folder of the task's own.
  const part = request.worktree ? { ...request, project: undefined, cwd: undefined } : request;
  const asked = request.permission ?? DEFAULT_PERMISSION;
  if ((confine(part, confinement).permission ?? asked) === asked) return;
  throw new UserError(`That task has the permission ${asked}, which is more than this session has now.`);
}

/** Git run for a session must do nothing that the session could not, whatever it has written in its folder. */
export function trustOf({ permission }: Confinement): Trust {
  return permission === 'full' ? 'task' : 'none';
}

/** With links resolved. A folder that is not here could be a link by the time the task starts. */
function isInside(path: string, folder: string): boolean {
  return existsSync(path) && relative(realpathSync(folder), realpathSync(path)).split('/')[0] !== '..';
}
