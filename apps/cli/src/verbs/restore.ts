import { homePaths } from '@leeway/home/paths';
import type { Command } from 'commander';
import { bundleFolder, ownCommand } from '../own-command.js';
import { say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';

export const examples = ['leeway restore nightly.gz', 'leeway restore nightly.gz --replace'];

export function define(command: Command): void {
  command
    .argument('<file>', 'a file from leeway backup')
    .option('--replace', "overwrite the hub's present data")
    .action(async (file: string, { replace = false }: { replace?: boolean }) => {
      const takenAt = await withProgress('Restoring', async () => {
        const { restoreHub } = await import('../../../hub/src/main.js');
        const { env } = process;
        return restoreHub(file, { paths: homePaths(env), env, assetsFolder: bundleFolder(), replace });
      });
      say(`Restored the hub as it was at ${takenAt}. Start it with: ${ownCommand(['up'])}`);
    });
}
