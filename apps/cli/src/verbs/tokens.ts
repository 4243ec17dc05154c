import { everyItem } from '@leeway/client/paging';
import type { Token } from '@leeway/protocol';
import { newestFirst } from '@leeway/protocol/newest-first';
import { OWN_MACHINE_TOKEN } from '@leeway/protocol/token-names';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption, listByDefault } from '../options.js';
import { currentScreen, table } from '../terminal/layout.js';
import { type JsonOption, note, say, show } from '../terminal/output.js';
import { ago, dotted, fromNow } from '../terminal/words.js';

export const examples = [
  'leeway tokens',
  'leeway tokens create dashboard',
  'leeway tokens create deploys --owner',
  'leeway tokens revoke ID',
];

function tokensView({ tokens }: { tokens: Token[] }): string[] {
  const screen = currentScreen();
  const rows = newestFirst(tokens).map(({ id, kind, name, createdAt, expiresAt }) => [
    id,
    kind,
    dotted(name, `made ${ago(createdAt, screen.nowMs)}`, expiresAt && `expires ${fromNow(expiresAt, screen.nowMs)}`),
  ]);
  return table(rows, screen);
}

export function define(command: Command): void {
  command
    .command('create <name>')
    .description('Make a token that can only read, and print it')
    .option('--owner', 'let it do everything')
    .addOption(jsonOption())
    .action(async (name: string, options: JsonOption & { owner?: boolean }) => {
      const issued = await (await connect()).createToken({ name, kind: options.owner ? 'owner' : 'reader' });
      note(`Made the ${issued.kind} token ${issued.name}. It is shown only now.`);
      show(issued, options, ({ token }) => [token]);
    });
  command
    .command('revoke <id>')
    .description('End a token at once')
    .action(async (id: string) => {
      const hub = await connect();
      const token = (await everyItem('tokens', (page) => hub.tokens(page))).find((each) => each.id === id);
      await hub.revokeToken(id);
      say(`Revoked ${id}.`);
      if (token?.name === OWN_MACHINE_TOKEN)
        note("That was the hub's own machine's. Restart the hub to give it a new one.");
    });
  listByDefault(command, async (options) => {
    const hub = await connect();
    const tokens = await everyItem('tokens', (page) => hub.tokens(page));
    show({ tokens }, options, tokensView);
  });
}
