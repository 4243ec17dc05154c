import type { Machine, TaskRequest } from '@leeway/protocol';
import { LIMITS } from '@leeway/protocol/limits';
import { foldersAt, isInHome } from '../machines/home-folders.js';

/** New task's fields. `cwd` may also be a project's name, and `notBefore` is in this browser's time zone. */
export type TaskFields = Omit<TaskRequest, 'command' | 'base'> & { cwd: string; command?: string; base?: string };

const SHELL = ['sh', '-c'];

/** The line that was typed, for a command that New task wrapped in a shell. */
export function typedCommand(command: readonly string[]): string | undefined {
  return command.length === 3 && SHELL.every((word, index) => command[index] === word) ? command[2] : undefined;
}

function placeOf({ cwd, machine }: TaskFields, machines: readonly Machine[]): Pick<TaskRequest, 'cwd' | 'project'> {
  if (!isInHome(cwd)) return cwd.startsWith('/') ? { cwd } : { project: cwd };
  const folders = foldersAt(
    cwd,
    machines.filter(({ name }) => name === (machine ?? name)),
  );
  const allowed = machines.flatMap(({ offer }) => offer?.folders ?? []);
  return { cwd: folders.find((folder) => allowed.some((each) => `${folder}/`.startsWith(`${each}/`))) ?? folders[0] };
}

export function taskRequest(fields: TaskFields, machines: readonly Machine[]): TaskRequest {
  const { cwd, command, title, notBefore, base, ...rest } = fields;
  return {
    ...rest,
    ...placeOf(fields, machines),
    command: command === undefined ? undefined : [...SHELL, command],
    title: title ?? command?.slice(0, LIMITS.titleCharacters).toWellFormed(),
    notBefore: notBefore && new Date(notBefore).toISOString(),
    base: base === undefined ? undefined : { commit: base },
  };
}
