import type { HarnessName, Permission, Priority, Resource, TaskRequest, Weight } from '@leeway/protocol';
import { LIMITS } from '@leeway/protocol/limits';
import { type Command, Option } from 'commander';
import { absolutePath } from './folders.js';
import {
  type AccountFlags,
  addAccountOptions,
  collect,
  harnessOption,
  numberFrom,
  parseSeconds,
  PERMISSIONS,
  priorityOption,
} from './options.js';
import { startTime } from './start-time.js';

export interface TaskOptions extends AccountFlags {
  title?: string;
  cwd?: string;
  project?: string;
  machine?: string;
  worktree?: boolean;
  base?: string;
  withChanges?: boolean;
  harness?: HarnessName;
  endpoint?: string;
  permission?: Permission;
  priority?: Priority;
  at?: Date;
  after?: string[];
  touches?: string[];
  weight?: Weight;
  uses?: Resource[];
  minutes?: number;
  timeout?: number;
  memoryLimit?: number;
  repeatable?: boolean;
}

type Work = Pick<TaskRequest, 'prompt' | 'command'>;

export function addTaskOptions(command: Command): Command {
  command
    .option('--title <text>', 'its name in lists')
    .optionsGroup('Where:')
    .option('--cwd <folder>', 'work here, not in the current folder')
    .addOption(new Option('--project <name>', "work in this project's folder, on any machine").conflicts('cwd'))
    .option('--machine <name>', 'only on this machine')
    .option('--worktree', 'work on a branch of its own, from your HEAD')
    .addOption(
      new Option('--base <ref>', 'start the worktree from this branch, tag or commit').implies({ worktree: true }),
    )
    .addOption(
      new Option('--with-changes', 'add your uncommitted changes to the worktree')
        .implies({ worktree: true })
        .conflicts('base'),
    )
    .optionsGroup('On what:')
    .addOption(harnessOption());
  return addAccountOptions(command)
    .option('--endpoint <name>', "use a model endpoint from a machine's config")
    .addOption(new Option('--permission <level>', 'how much it may do').choices(PERMISSIONS))
    .optionsGroup('Scheduling:')
    .addOption(priorityOption())
    .option('--at <time>', 'start no earlier than this, such as 22:00 or 2h', (text) => startTime(text, new Date()))
    .option('--after <task>', 'start once this task is done (repeatable)', collect)
    .option('--touches <path>', 'a file or folder that it changes (repeatable)', collect)
    .addOption(new Option('--weight <weight>', 'how big it is').choices(['light', 'medium', 'heavy']))
    .option('--uses <resource>', 'cpu, memory, disk, network or model (repeatable)', collect)
    .option('--minutes <count>', 'how long it should take', numberFrom(0.01, 1440))
    .option('--timeout <time>', 'stop it after this long, such as 20m', parseSeconds)
    .option('--memory-limit <MiB>', 'stop it past this much memory', numberFrom(1))
    .option('--repeatable', 'safe to run again if its machine goes unheard');
}

async function readPrompt(command: Command): Promise<string> {
  const parts: Buffer[] = [];
  let bytes = 0;
  for await (const part of process.stdin as AsyncIterable<Buffer>) {
    parts.push(part);
    bytes += part.length;
    if (bytes > LIMITS.promptBytes) command.error(`error: a prompt may have at most ${LIMITS.promptBytes} bytes`);
  }
  return new TextDecoder().decode(Buffer.concat(parts));
}

/** From the words given, or else from stdin. */
export async function promptOf(command: Command, words: string[]): Promise<string> {
  const written = words.join(' ');
  return written === '-' || (written === '' && !process.stdin.isTTY) ? readPrompt(command) : written;
}

/** Words after `--` are a command. Any others are a prompt. */
export async function workOf(command: Command, words: string[]): Promise<Work> {
  const typed = command.parent?.args ?? [];
  if (typed.includes('--')) {
    const after = typed.slice(typed.indexOf('--') + 1);
    if (after.length === 0 || after.length !== words.length)
      command.error('error: give a prompt, or a command after --, but not both');
    return { command: words };
  }
  const prompt = await promptOf(command, words);
  if (prompt.trim() === '') command.error('error: give a prompt, or a command after --');
  return { prompt };
}

export function taskRequest(work: Work, options: TaskOptions): TaskRequest {
  const { title, project, machine, worktree, harness, account, role, model, endpoint, permission } = options;
  const { after, touches, weight, uses, minutes, repeatable } = options;
  return {
    ...work,
    ...{
      title,
      project,
      machine,
      worktree,
      harness,
      account,
      role,
      model,
      endpoint,
      permission,
      after,
      touches,
      repeatable,
    },
    cwd: project === undefined ? absolutePath(options.cwd ?? '') : undefined,
    estimate: (weight ?? uses ?? minutes) ? { weight, uses, minutes } : undefined,
    priority: options.priority,
    notBefore: options.at?.toISOString(),
    timeoutSeconds: options.timeout,
    memoryLimitMiB: options.memoryLimit,
  };
}
