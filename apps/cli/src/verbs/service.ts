import { shellLine } from '@leeway/home/shell-line';
import { UserError } from '@leeway/home/user-error';
import { Argument, type Command } from 'commander';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { agentStatus } from '../local-agent.js';
import { jsonOption } from '../options.js';
import { launchd } from '../service/launchd.js';
import type { Service, ServiceManager } from '../service/manager.js';
import { systemd } from '../service/systemd.js';
import { describeService, logFile, type Part, PARTS } from '../service/service.js';
import { type JsonOption, print, say, show } from '../terminal/output.js';

export const examples = [
  'leeway service install',
  'leeway service install up -- --host 0.0.0.0',
  'leeway service status',
  'leeway service uninstall',
];

function serviceManager(): ServiceManager {
  if (process.platform === 'linux') return systemd(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'));
  if (process.platform === 'darwin') return launchd(homedir());
  throw new UserError('A service needs systemd or launchd. On Windows, run Leeway in WSL.');
}

async function install(manager: ServiceManager, service: Service): Promise<void> {
  const isNew = !existsSync(manager.file);
  if (isNew && !service.command.includes('hub') && (await agentStatus())) {
    throw new UserError('Leeway is already running here. Stop it first, so that the service can take its place.');
  }
  for (const file of [manager.file, service.logFile]) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(manager.file, manager.render(service), { mode: 0o600 });
  try {
    await manager.start();
  } catch (error) {
    if (isNew) rmSync(manager.file);
    throw error;
  }
  print([
    `Wrote ${manager.file}`,
    `It runs, now and at every login: ${shellLine(service.command)}`,
    ...manager.advice(service),
  ]);
}

export function define(command: Command): void {
  command
    .command('install')
    .description('Start it now and at every login')
    .addArgument(new Argument('[part]', 'by default agent on a machine that joined a hub, else up').choices(PARTS))
    .argument('[flags...]', "that command's own, after --")
    .option('--print', 'print the unit or plist, and change nothing')
    .action(async (part: Part | undefined, flags: string[], options: { print?: boolean }) => {
      const service = describeService(part, flags);
      if (options.print) process.stdout.write(serviceManager().render(service));
      else await install(serviceManager(), service);
    });
  command
    .command('uninstall')
    .description('Stop it and remove it; running tasks go on')
    .action(async () => {
      const manager = serviceManager();
      if (!existsSync(manager.file)) {
        say('No service is installed.');
        return;
      }
      await manager.stop();
      rmSync(manager.file);
      say(`Stopped the service and removed ${manager.file}.`);
    });
  command
    .command('status')
    .description('Say whether it is running, and fail if not')
    .addOption(jsonOption())
    .action((options: JsonOption) => {
      const manager = serviceManager();
      const installed = existsSync(manager.file);
      const running = installed && manager.isRunning();
      const lines = installed
        ? [
            `The service is ${running ? 'running' : 'installed, but not running'}: ${manager.file}`,
            ...manager.advice({ logFile: logFile() }),
          ]
        : ['No service is installed. To add it: leeway service install'];
      show({ installed, running, file: manager.file }, options, () => lines);
      if (!running) process.exitCode = 1;
    });
}
