import { UserError } from '@leeway/home/user-error';
import type { Settings, SettingsPatch } from '@leeway/protocol';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { listByDefault } from '../options.js';
import { currentScreen, table } from '../terminal/layout.js';
import { note, print, say, show } from '../terminal/output.js';
import { plainLine } from '../terminal/plain.js';

type Entry = [key: string, value: string];

export const examples = [
  'leeway settings',
  'leeway settings set usage.runOutWarningHours 24',
  'leeway settings set roles.reviewer.harness codex',
  'leeway settings unset roles.reviewer',
];

function flatten(value: unknown, path: string[] = []): Entry[] {
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  if (children.length > 0) return children.flatMap(([key, child]) => flatten(child, [...path, key]));
  return [[plainLine(path.join('.')), plainLine(typeof value === 'string' ? value : JSON.stringify(value))]];
}

function entriesUnder(settings: Settings, key: string): Entry[] {
  return flatten(settings).filter(([name]) => `${name}.`.startsWith(`${key}.`));
}

/** `24`, `true` and `{"model":"opus"}` are JSON. Anything else is text. */
function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

async function change(key: string, value: unknown): Promise<void> {
  const patch = key.split('.').reduceRight((inner, name) => ({ [name]: inner }), value) as SettingsPatch;
  const hub = await connect();
  const entries = entriesUnder(await hub.changeSettings(patch), key);
  if (entries.length > 0) print(table(entries, currentScreen()));
  else say(`${key} is not set.`);
  for (const { kind, subject, trouble, words } of (await hub.attention()).attention) {
    if (kind === 'settings') note(`${subject}: ${trouble.toLowerCase()}. ${words}`);
  }
}

export function define(command: Command): void {
  command
    .command('get <key>')
    .description('Print one setting')
    .action(async (key: string) => {
      const entries = entriesUnder(await (await connect()).settings(), key);
      const [first] = entries;
      if (!first) throw new UserError(`There is no setting called ${key}. leeway settings lists them.`);
      print(first[0] === key ? [first[1]] : table(entries, currentScreen()));
    });
  command
    .command('set <key> <value>')
    .description('Change one')
    .action((key: string, value: string) => change(key, parseValue(value)));
  command
    .command('unset <key>')
    .description('Put one back to its default, or remove a role')
    .action((key: string) => change(key, null));
  listByDefault(command, async (options) => {
    show(await (await connect()).settings(), options, (settings) => table(flatten(settings), currentScreen()));
  });
}
