import { type Command, Option } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { showHubRanking } from '../ranking.js';
import type { JsonOption } from '../terminal/output.js';

export const examples = ['leeway usage', 'leeway usage --local', 'leeway usage --machine laptop --json'];

export function define(command: Command): void {
  command
    .addOption(new Option('--local', "read this machine's accounts now, without a hub").conflicts('machine'))
    .option('--machine <name>', 'rank only the accounts on this machine')
    .addOption(jsonOption())
    .action(async (options: JsonOption & { local?: boolean; machine?: string }) => {
      if (options.local) await (await import('../local-ranking.js')).showLocalRanking(options);
      else await showHubRanking(await connect(), options);
    });
}
