import { type Config, readConfig } from '@leeway/home/config';
import { type ConfigChange, editConfig } from '@leeway/home/config-edit';
import { UserError } from '@leeway/home/user-error';
import type { Permission } from '@leeway/protocol';
import { type Command, Option } from 'commander';
import { posix, resolve } from 'node:path';
import { absolutePath, existingFolder } from '../folders.js';
import { addLimitOptions, type LimitOptions, limitsChange, limitsWords } from '../limit-options.js';
import { reloadAgent } from '../local-agent.js';
import { jsonOption, PERMISSIONS } from '../options.js';
import { currentScreen, table } from '../terminal/layout.js';
import { type JsonOption, show } from '../terminal/output.js';

/** False takes a rule away. */
interface WorktreeOptions {
  copy?: string[] | false;
  setup?: string | false;
  check?: string | false;
}

interface Options extends JsonOption, LimitOptions, WorktreeOptions {
  commands?: boolean;
  maxPermission?: Permission;
  project?: string;
  remove?: boolean;
  tool?: string[];
}

type Allowance = Pick<
  Config,
  'allowedFolders' | 'allowCommands' | 'allowedTools' | 'maxPermission' | 'projects' | 'worktrees' | 'limits'
>;

export const examples = [
  'leeway allow ~/code',
  'leeway allow --commands',
  "leeway allow --tool 'Bash(npm test *)'",
  "leeway allow ~/code/shop --project shop --copy .env --setup 'npm ci' --check 'npm test'",
  'leeway allow --max-tasks 3 --memory 8G',
  'leeway allow --remove ~/code',
];

function removal(folders: string[], project: string | undefined, tools: string[]): ConfigChange {
  const { allowedFolders, allowedTools, projects } = readConfig(process.env);
  const allowed = [...allowedFolders, ...Object.values(projects)].map((folder) => resolve(folder));
  const disallow = folders.map(absolutePath);
  const unknown = disallow.find((folder) => !allowed.includes(folder));
  if (unknown) throw new UserError(`${unknown} is not one of the allowed folders. leeway allow lists them.`);
  const unknownTool = tools.find((rule) => !allowedTools.includes(rule));
  if (unknownTool) throw new UserError(`${unknownTool} is not one of the allowed tools. leeway allow lists them.`);
  if (project && !Object.hasOwn(projects, project))
    throw new UserError(`There is no project ${project}. leeway allow lists them.`);
  // A project allows its own folder, so it has to go with it.
  const forgotten = Object.entries(projects).filter(
    ([name, folder]) => name === project || disallow.includes(resolve(folder)),
  );
  return { disallow, disallowTools: tools, projects: Object.fromEntries(forgotten.map(([name]) => [name, null])) };
}

function addition(folders: string[], project: string | undefined, tools: string[]): ConfigChange {
  const allow = folders.map(existingFolder);
  return { allow, allowTools: tools, projects: project && allow[0] ? { [project]: allow[0] } : {} };
}

function worktreeChange(project: string, { copy, setup, check }: WorktreeOptions): ConfigChange['worktrees'] {
  const paths = copy && copy.map((path) => posix.normalize(path).replace(/\/$/, ''));
  const orNull = <Rule>(rule: Rule | false): Rule | null => (rule === false ? null : rule);
  return { project, copy: orNull(paths), setup: orNull(setup), check: orNull(check) };
}

function projectRows(name: string, folder: string, rules: Config['worktrees'][string] | undefined): string[][] {
  const details = { copy: rules?.copy.join(', '), setup: rules?.setup, check: rules?.check };
  return [
    ['Project', `${name} is ${folder}`],
    ...Object.entries(details).flatMap(([rule, value]) => (value ? [['', `${rule}: ${value}`]] : [])),
  ];
}

function allowanceView(allowance: Allowance): string[] {
  const { allowedFolders, allowCommands, allowedTools, maxPermission, projects, worktrees } = allowance;
  const folders = allowedFolders.length > 0 ? allowedFolders : ['none in the config'];
  const rows = [
    ...folders.map((folder, index) => [index === 0 ? 'Folders' : '', folder]),
    ...Object.entries(projects).flatMap(([name, folder]) => projectRows(name, folder, worktrees[name])),
    ['Commands', allowCommands ? 'allowed' : 'not allowed (--commands allows them)'],
    ...allowedTools.map((rule, index) => [index === 0 ? 'Tools' : '', rule]),
    ['Permission', `up to ${maxPermission}`],
    ['Limits', limitsWords(allowance.limits)],
  ];
  return table(rows, currentScreen());
}

export function define(command: Command): void {
  addLimitOptions(command)
    .argument('[folders...]', 'run tasks in these, and in what they hold')
    .option('--commands', 'run plain commands there too')
    .option('--no-commands', 'run only prompts')
    .option('--tool <rules...>', "let Claude Code tasks use these, such as 'Bash(npm test *)'")
    .addOption(new Option('--max-permission <level>', 'the most that a harness may do').choices(PERMISSIONS))
    .option('--project <name>', 'name the folder, for run --project')
    .option('--copy <paths...>', "copy these untracked files into the project's worktrees, such as .env")
    .option('--no-copy', 'copy nothing')
    .option('--setup <command>', 'run this in each new worktree of the project')
    .option('--no-setup', 'run no set-up')
    .option('--check <command>', "run this after a worktree task; it runs the task's code, outside any sandbox")
    .option('--no-check', 'run no check')
    .option('--remove', 'take the folders, the project or the tools away')
    .addOption(jsonOption())
    .action(async (folders: string[], options: Options) => {
      const { json, remove, project, commands, maxPermission, tool } = options;
      const setsRules = (options.copy ?? options.setup ?? options.check) !== undefined;
      if (setsRules && (!project || remove)) command.error('error: --copy, --setup and --check go with --project NAME');
      const amends =
        setsRules && folders.length === 0 && Object.hasOwn(readConfig(process.env).projects, project ?? '');
      if (project && !remove && !amends && folders.length !== 1)
        command.error('error: --project names exactly one folder');
      if (remove && !project && !tool && folders.length === 0)
        command.error('error: --remove needs a folder, a --project or a --tool');
      if (folders.length > 0 || (project ?? commands ?? maxPermission ?? tool ?? limitsChange(options)) !== undefined) {
        await editConfig(process.env, {
          ...(remove ? removal : addition)(folders, project, tool ?? []),
          worktrees: project && setsRules ? worktreeChange(project, options) : undefined,
          allowCommands: commands,
          maxPermission,
          limits: limitsChange(options),
        });
        await reloadAgent();
      }
      const config = readConfig(process.env);
      const { allowedFolders, allowCommands, allowedTools, projects, worktrees, limits } = config;
      show(
        {
          allowedFolders,
          allowCommands,
          allowedTools,
          maxPermission: config.maxPermission,
          projects,
          worktrees,
          limits,
        },
        { json },
        allowanceView,
      );
    });
}
