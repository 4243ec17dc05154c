import type { HubClient } from '@leeway/client';
import { type Command, Option } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { showHubRanking } from '../ranking.js';
import { type JsonOption, note } from '../terminal/output.js';

interface Options extends JsonOption {
  local?: boolean;
  machine?: string;
  model?: string;
  refresh?: boolean;
}

export const examples = ['leeway usage', 'leeway usage --refresh --model opus', 'leeway usage --machine laptop --json'];

async function refresh(hub: HubClient, { machine }: Options): Promise<void> {
  const { skipped } = await hub.refreshAccounts({ machine });
  for (const { name, reason } of skipped) note(`${name} was not read again: ${reason}.`);
}

export function define(command: Command): void {
  command
    .addOption(new Option('--local', "read this machine's accounts now, without a hub").conflicts('machine'))
    .option('--machine <name>', 'rank only the accounts on this machine')
    .option('--model <name>', 'rank for work on this model, which may have a limit of its own')
    .option('--refresh', 'have the accounts read first, if their vendors can be asked again yet')
    .addOption(jsonOption())
    .action(async (options: Options) => {
      if (options.local) return (await import('../local-ranking.js')).showLocalRanking(options);
      const hub = await connect();
      if (options.refresh) await refresh(hub, options);
      await showHubRanking(hub, options);
    });
}
