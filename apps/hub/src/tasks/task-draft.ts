import type { BatchPart, Permission } from '@leeway/protocol';
import { excerpt } from '@leeway/protocol/text';
import { DEFAULT_PERMISSION, narrowerPermission } from '@leeway/protocol/permissions';
import { estimateTask } from '@leeway/scheduler';
import { posix } from 'node:path';
import type { NewTask } from '../lifecycle/task-change.js';
import type { MachineDirectory } from '../machines/machine-directory.js';
import { newId } from '../platform/ids.js';
import { Refusal } from '../platform/refusal.js';
import type { SubmittingLead } from './lead-of.js';

const DERIVED_TITLE_CHARACTERS = 80;

/** A request as the task it would be, alone in its batch and after nothing. */
export function draftOf(part: BatchPart, lead: SubmittingLead | null, machines: MachineDirectory): NewTask {
  const { prompt, command = [], after, ...request } = part;
  const { title, touches, estimate, permission, machine, priority = 'normal', notBefore, ...asked } = request;
  const cwd = part.cwd && posix.resolve(part.cwd);
  const id = newId('task');
  return {
    id,
    batchId: newId('batch'),
    leadId: lead?.id ?? null,
    leadName: lead?.name ?? null,
    parentId: lead?.taskId ?? null,
    title: title ?? titleOf(prompt ?? command.join(' ')),
    prompt: prompt ?? null,
    command,
    request,
    after: [],
    priority,
    notBefore: notBefore ? new Date(notBefore) : null,
    cwd: cwd ?? null,
    worktreeId: part.worktree ? id : null,
    continuesId: null,
    continuesKind: null,
    backlog: null,
    backlogKey: null,
    estimate: estimateTask(part),
    permission: permissionOf(part, (lead?.permission ?? 'full') as Permission),
    spec: {
      ...asked,
      cwd,
      kind: part.command ? 'command' : part.endpoint ? 'endpoint' : 'harness',
      machineId: machine && machines.named(machine).id,
      private: lead?.private ?? false,
      parentCwd: lead?.parentCwd,
      home: lead?.machineId ?? undefined,
    },
  };
}

function titleOf(words: string): string {
  const [firstLine = ''] = words.trim().split(/[\r\n]/, 1);
  const isLong = firstLine.length > DERIVED_TITLE_CHARACTERS;
  return isLong ? `${excerpt(firstLine, 0, DERIVED_TITLE_CHARACTERS - 1)}…` : firstLine;
}

function permissionOf({ command, permission = DEFAULT_PERMISSION }: BatchPart, widest: Permission): Permission {
  if (!command) return narrowerPermission(permission, widest);
  if (widest === 'full') return widest;
  throw new Refusal(
    'forbidden',
    `A plain command can do anything, and this lead's permission is ${widest}. Give a prompt.`,
  );
}
