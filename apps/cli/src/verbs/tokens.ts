import type { Token } from '@leeway/protocol';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption, listByDefault } from '../options.js';
import { everyItem } from '../paging.js';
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
  const rows = tokens.map(({ id, kind, name, createdAt, expiresAt }) => [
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
      await (await connect()).revokeToken(id);
      say(`Revoked ${id}.`);
    });
  listByDefault(command, async (options) => {
    const hub = await connect();
    const tokens = await everyItem('tokens', (page) => hub.tokens(page));
    show({ tokens }, options, tokensView);
  });
}
