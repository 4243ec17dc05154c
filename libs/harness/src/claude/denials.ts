import { shellLine } from '@leeway/home/shell-line';
import { inQuotes, listWords } from '../text.js';
import type { Denial } from './stream.js';

/** One program and its arguments. A pipeline needs a rule for each of its parts. */
const PLAIN_COMMAND = /^[\w ./:=@-]{1,60}$/;
/** With `edit` these need no rule inside the task's folder, and one would open the whole disk to them. */
const FILE_TOOLS = ['Read', 'Edit', 'Write', 'NotebookEdit', 'Glob', 'Grep'];
const MOST_RULES_ADVISED = 5;

/** A run that was denied a tool still succeeds, so its owner must be told what it could not do, and the way round. */
export function denialWords(denials: readonly Denial[]): string | undefined {
  if (denials.length === 0) return undefined;
  const denied = `It was not allowed to ${listWords(denials.map(actionOf), 'or')}.`;
  const rules = [...new Set(denials.flatMap(ruleFor))].slice(0, MOST_RULES_ADVISED);
  if (rules.length > 0) return `${denied} To allow that, run on its machine: ${allowing(rules)}`;
  const ranCommands = denials.some(({ tool_name }) => tool_name === 'Bash');
  return ranCommands ? `${denied} Give its machine a rule such as: ${allowing(['Bash(npm test *)'])}` : denied;
}

function actionOf({ tool_name: tool, tool_input: input }: Denial): string {
  if (tool === 'Bash') return `run ${input?.command ? inQuotes(input.command) : 'a command'}`;
  return FILE_TOOLS.includes(tool) ? `use ${tool} outside its folder (or on a protected file)` : `use ${tool}`;
}

function ruleFor({ tool_name: tool, tool_input: input }: Denial): string[] {
  if (tool !== 'Bash') return FILE_TOOLS.includes(tool) ? [] : [tool];
  const command = input?.command ?? '';
  if (PLAIN_COMMAND.test(command)) return [`Bash(${command})`];
  // Such as a commit, whose message is never the same twice.
  const start = /^([a-z][\w-]* [a-z][\w-]*) [^|;&]*$/s.exec(command)?.[1];
  return start ? [`Bash(${start} *)`] : [];
}

function allowing(rules: string[]): string {
  return shellLine(['leeway', 'allow', ...rules.flatMap((rule) => ['--tool', rule])]);
}
