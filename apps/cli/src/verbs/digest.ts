import { SECOND_MS } from '@leeway/protocol/durations';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { connect } from '../connect.js';
import { jsonOption, parseSeconds } from '../options.js';
import { currentScreen } from '../terminal/layout.js';
import { type JsonOption, show } from '../terminal/output.js';
import { digestView, type DigestGrouping, GROUPINGS } from '../views/digest.js';

export const examples = [
  'leeway digest',
  'leeway digest --since 7d --by project',
  'leeway digest --since 2027-01-04T18:00',
];

function parseSince(text: string): string {
  if (/^[\d.]+[smhd]$/.test(text))
    return new Date(Math.max(0, Date.now() - parseSeconds(text) * SECOND_MS)).toISOString();
  // A date alone would be read as UTC.
  const at = new Date(/^\d{4}-\d\d-\d\d$/.test(text) ? `${text}T00:00` : text);
  if (/^\d{4}-/.test(text) && !Number.isNaN(at.getTime())) return at.toISOString();
  throw new InvalidArgumentError('Give a length of time, such as 12h or 7d, or a time, such as 2027-01-04T18:00.');
}

export function define(command: Command): void {
  command
    .option('--since <time>', 'from this long ago, or from this time (default: 12h)', parseSince)
    .addOption(new Option('--by <grouping>', 'show only the tasks and tokens of each').choices(Object.keys(GROUPINGS)))
    .addOption(jsonOption())
    .action(async (options: JsonOption & { since?: string; by?: DigestGrouping }) => {
      const digest = await (await connect()).digest({ since: options.since });
      show(digest, options, (shown) => digestView(shown, options.by, currentScreen()));
    });
}
