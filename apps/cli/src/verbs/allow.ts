import { type Config, readConfig } from '@leeway/home/config';
import { type ConfigChange, editConfig } from '@leeway/home/config-edit';
import { UserError } from '@leeway/home/user-error';
import type { Permission } from '@leeway/protocol';
import { type Command, Option } from 'commander';
import { resolve } from 'node:path';
import { existingFolder } from '../folders.js';
import { reloadAgent } from '../local-agent.js';
import { jsonOption, PERMISSIONS } from '../options.js';
import { currentScreen, table } from '../terminal/layout.js';
import { type JsonOption, show } from '../terminal/output.js';

interface Options extends JsonOption {
  commands?: boolean;
  maxPermission?: Permission;
  project?: string;
  remove?: boolean;
}

type Allowance = Pick<Config, 'allowedFolders' | 'allowCommands' | 'maxPermission' | 'projects'>;

export const examples = [
  'leeway allow ~/code',
  'leeway allow --commands',
  'leeway allow ~/code/shop --project shop',
  'leeway allow --remove ~/code',
];

function removal(folders: string[], project: string | undefined): ConfigChange {
  const { allowedFolders, projects } = readConfig(process.env);
  const allowed = [...allowedFolders, ...Object.values(projects)].map((folder) => resolve(folder));
  const disallow = folders.map((folder) => resolve(folder));
  const unknown = disallow.find((folder) => !allowed.includes(folder));
  if (unknown) throw new UserError(`${unknown} is not one of the allowed folders. leeway allow lists them.`);
  if (project && !Object.hasOwn(projects, project))
    throw new UserError(`There is no project ${project}. leeway allow lists them.`);
  // A project allows its own folder, so it has to go with it.
  const forgotten = Object.entries(projects).filter(
    ([name, folder]) => name === project || disallow.includes(resolve(folder)),
  );
  return { disallow, projects: Object.fromEntries(forgotten.map(([name]) => [name, null])) };
}

function addition(folders: string[], project: string | undefined): ConfigChange {
  const allow = folders.map(existingFolder);
  return { allow, projects: project && allow[0] ? { [project]: allow[0] } : {} };
}

function allowanceView({ allowedFolders, allowCommands, maxPermission, projects }: Allowance): string[] {
  const folders = allowedFolders.length > 0 ? allowedFolders : ['none in the config'];
  const rows = [
    ...folders.map((folder, index) => [index === 0 ? 'Folders' : '', folder]),
    ...Object.entries(projects).map(([name, folder]) => ['Project', `${name} is ${folder}`]),
    ['Commands', allowCommands ? 'allowed' : 'not allowed (--commands allows them)'],
    ['Permission', `up to ${maxPermission}`],
  ];
  return table(rows, currentScreen());
}

export function define(command: Command): void {
  command
    .argument('[folders...]', 'run tasks in these, and in what they hold')
    .option('--commands', 'run plain commands there too')
    .option('--no-commands', 'run only prompts')
    .addOption(new Option('--max-permission <level>', 'the most that a harness may do').choices(PERMISSIONS))
    .option('--project <name>', 'name the folder, for run --project')
    .option('--remove', 'take the folders, or the project, away')
    .addOption(jsonOption())
    .action(async (folders: string[], { json, remove, project, commands, maxPermission }: Options) => {
      if (project && !remove && folders.length !== 1) command.error('error: --project names exactly one folder');
      if (remove && !project && folders.length === 0) command.error('error: --remove needs a folder or a --project');
      if (folders.length > 0 || (project ?? commands ?? maxPermission) !== undefined) {
        await editConfig(process.env, {
          ...(remove ? removal : addition)(folders, project),
          allowCommands: commands,
          maxPermission,
        });
        await reloadAgent();
      }
      const config = readConfig(process.env);
      const { allowedFolders, allowCommands, projects } = config;
      show({ allowedFolders, allowCommands, maxPermission: config.maxPermission, projects }, { json }, allowanceView);
    });
}
