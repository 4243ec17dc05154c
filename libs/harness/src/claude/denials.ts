import { shellLine } from '@leeway/home/shell-line';
import type { Denial } from './stream.js';

/** One program and its arguments. A pipeline needs a rule for each of its parts. */
const PLAIN_COMMAND = /^[\w ./:=@-]{1,60}$/;
/** With `edit` these need no rule inside the task's folder, and one would open the whole disk to them. */
const FILE_TOOLS = ['Read', 'Edit', 'Write', 'NotebookEdit', 'Glob', 'Grep'];

/** A run that was denied a tool still succeeds, so its owner must be told what it could not do, and the way round. */
export function howToAllow({ tool_name: tool, tool_input: input }: Denial): string {
  const command = input?.command ?? '';
  if (FILE_TOOLS.includes(tool)) return `It was not allowed to use ${tool} outside its folder, or on a protected file.`;
  if (tool !== 'Bash') return advice(`use ${tool}`, tool);
  if (PLAIN_COMMAND.test(command)) return advice(`run ${command}`, `Bash(${command})`);
  return `It was not allowed to run a command. Give its machine a rule such as: ${allowing('Bash(npm test *)')}`;
}

function advice(deed: string, rule: string): string {
  return `It was not allowed to ${deed}. To allow that, run on its machine: ${allowing(rule)}`;
}

function allowing(rule: string): string {
  return shellLine(['leeway', 'allow', '--tool', rule]);
}
