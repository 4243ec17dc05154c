import type { Config } from '@leeway/home/config';
import type { ConfigChange } from '@leeway/home/config-edit';
import { LIMITS } from '@leeway/protocol/limits';
import { type Command, InvalidArgumentError } from 'commander';
import { numberFrom } from './options.js';
import { counted, dotted } from './terminal/words.js';

const AUTO = 'auto';
type Limit = number | typeof AUTO;

export interface LimitOptions {
  maxTasks?: Limit;
  processors?: Limit;
  memory?: Limit;
  taskMemory?: Limit;
}

function orAuto(parse: (text: string) => number): (text: string) => Limit {
  return (text) => (text === AUTO ? AUTO : parse(text));
}

function parseMiB(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?) ?([mg])(?:i?b)?$/i.exec(text) ?? [];
  const mebibytes = Math.round(Number(amount) * (unit.toLowerCase() === 'g' ? 1024 : 1));
  if (mebibytes > 0) return mebibytes;
  throw new InvalidArgumentError('Give a size with its unit, such as 8G or 512M, or auto.');
}

function parseTasks(text: string): number {
  const count = numberFrom(1, LIMITS.unfinishedTasksPerMachine)(text);
  if (Number.isInteger(count)) return count;
  throw new InvalidArgumentError('Give a whole number, or auto.');
}

export function addLimitOptions(command: Command): Command {
  return command
    .option(
      '--max-tasks <count>',
      'run at most this many tasks at once. Each limit also takes auto',
      orAuto(parseTasks),
    )
    .option('--processors <count>', 'let tasks plan on this many processors', orAuto(numberFrom(0.1)))
    .option('--memory <size>', 'let tasks plan on this much memory, such as 8G', orAuto(parseMiB))
    .option('--task-memory <size>', 'stop a task that takes more memory than this', orAuto(parseMiB));
}

/** Undefined when no limit was given. */
export function limitsChange({ maxTasks, processors, memory, taskMemory }: LimitOptions): ConfigChange['limits'] {
  const given = Object.entries({ ceiling: maxTasks, processors, memoryMiB: memory, taskMemoryMiB: taskMemory }).filter(
    ([, value]) => value !== undefined,
  );
  return given.length > 0
    ? Object.fromEntries(given.map(([key, value]) => [key, value === AUTO ? null : value]))
    : undefined;
}

export function limitsWords({ ceiling, processors, memoryMiB, taskMemoryMiB }: Config['limits']): string {
  const size = (mebibytes: number): string =>
    mebibytes % 512 === 0 && mebibytes >= 1024 ? `${mebibytes / 1024} GiB` : `${mebibytes} MiB`;
  const words = dotted(
    ceiling !== undefined && `${counted(ceiling, 'task')} at once`,
    processors !== undefined && counted(processors, 'processor'),
    memoryMiB !== undefined && size(memoryMiB),
    taskMemoryMiB !== undefined && `${size(taskMemoryMiB)} a task`,
  );
  return words || 'as this machine has room (--max-tasks, --processors and --memory set them)';
}
