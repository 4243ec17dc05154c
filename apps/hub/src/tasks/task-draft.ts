import type { Rows } from '@leeway/database';
import type { BatchPart, Permission } from '@leeway/protocol';
import { excerpt } from '@leeway/protocol/excerpt';
import { DEFAULT_PERMISSION, narrowerPermission } from '@leeway/protocol/permissions';
import { estimateTask } from '@leeway/scheduler';
import { posix } from 'node:path';
import type { MachineDirectory } from '../machines/machine-directory.js';
import { newId } from '../platform/ids.js';
import { Refusal } from '../platform/refusal.js';
import type { TaskRow } from './task-row.js';

type TaskDraft = Pick<
  TaskRow,
  'id' | 'title' | 'spec' | 'estimate' | 'permission' | 'cwd' | 'priority' | 'notBefore'
> & {
  request: BatchPart;
  prompt: string | undefined;
  command: string[];
};

const DERIVED_TITLE_CHARACTERS = 80;

/** A request as the task it would be. */
export function draftOf(part: BatchPart, lead: Rows.Lead | null, machines: MachineDirectory): TaskDraft {
  const {
    prompt,
    command = [],
    title,
    after,
    touches,
    estimate,
    permission,
    machine,
    priority,
    notBefore,
    ...asked
  } = part;
  const cwd = part.cwd && posix.resolve(part.cwd);
  return {
    id: newId('task'),
    title: title ?? titleOf(prompt ?? command.join(' ')),
    prompt,
    command,
    request: { ...part, prompt: undefined, command: undefined, after: undefined },
    priority: priority ?? 'normal',
    notBefore: notBefore ? new Date(notBefore) : null,
    cwd: cwd ?? null,
    estimate: estimateTask(part),
    permission: permissionOf(part, (lead?.permission ?? 'full') as Permission),
    spec: {
      ...asked,
      cwd,
      kind: part.command ? 'command' : part.endpoint ? 'endpoint' : 'harness',
      machineId: machine && machines.named(machine).id,
      private: lead?.private ?? false,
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
