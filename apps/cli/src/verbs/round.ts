import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { currentScreen } from '../terminal/layout.js';
import { type JsonOption, show } from '../terminal/output.js';
import { roundView } from '../views/round.js';

export const examples = ['leeway round', 'leeway round --run'];

export function define(command: Command): void {
  command
    .option('--run', 'run a round now, which also sends any warnings that are due')
    .addOption(jsonOption())
    .action(async (options: JsonOption & { run?: boolean }) => {
      const hub = await connect();
      show(await (options.run ? hub.runRound() : hub.previewRound()), options, (round) =>
        roundView(round, currentScreen()),
      );
    });
}
