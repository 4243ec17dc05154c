import { everyItem } from '@leeway/client/paging';
import { UserError } from '@leeway/home/user-error';
import type { WakeKind, Webhook, WebhookFormat } from '@leeway/protocol';
import { newestFirst } from '@leeway/protocol/newest-first';
import { withoutPassword } from '@leeway/protocol/without-password';
import { type Command, Option } from 'commander';
import { connect } from '../connect.js';
import { collect, jsonOption, listByDefault } from '../options.js';
import { colours } from '../terminal/colours.js';
import { currentScreen, paragraph } from '../terminal/layout.js';
import { type JsonOption, note, say, show } from '../terminal/output.js';
import { ago, dotted } from '../terminal/words.js';

export const examples = [
  'leeway webhooks',
  'leeway webhooks add https://ntfy.example/leeway --format ntfy',
  'leeway webhooks test ID',
];

function webhooksView({ webhooks }: { webhooks: Webhook[] }): string[] {
  if (webhooks.length === 0) return ['No webhooks. Add one with: leeway webhooks add URL'];
  const screen = currentScreen();
  return newestFirst(webhooks).flatMap(({ id, url, format, kinds, lastDeliveredAt, lastError }) => {
    const delivered = lastDeliveredAt
      ? `last delivered ${ago(lastDeliveredAt, screen.nowMs)}`
      : 'nothing delivered yet';
    return [
      `${id}  ${withoutPassword(url)}`,
      ...paragraph('  ', dotted(format, kinds.join(', '), delivered, lastError && colours.red(lastError)), screen),
    ];
  });
}

export function define(command: Command): void {
  command
    .command('add <url>')
    .description('Send wakes there, and print the secret that signs them')
    .addOption(new Option('--format <format>', 'the form of each message').choices(['json', 'slack', 'ntfy']))
    .option('--kind <kind>', 'send this kind of wake, such as task-ended (repeatable)', collect)
    .addOption(jsonOption())
    .action(async (url: string, options: JsonOption & { format?: WebhookFormat; kind?: WakeKind[] }) => {
      const issued = await (await connect()).createWebhook({ url, format: options.format, kinds: options.kind });
      note(`Added ${issued.id}. Its signing secret is shown only now.`);
      show(issued, options, ({ secret }) => [secret]);
    });
  command
    .command('test <id>')
    .description('Send it a sample message')
    .action(async (id: string) => {
      const { url, lastError } = await (await connect()).testWebhook(id);
      if (lastError) throw new UserError(`The sample did not reach ${withoutPassword(url)}: ${lastError}`);
      say(`Delivered to ${withoutPassword(url)}.`);
    });
  command
    .command('remove <id>')
    .description('Stop sending there')
    .action(async (id: string) => {
      await (await connect()).removeWebhook(id);
      say(`Removed ${id}.`);
    });
  listByDefault(command, async (options) => {
    const hub = await connect();
    const webhooks = await everyItem('webhooks', (page) => hub.webhooks(page));
    show({ webhooks }, options, webhooksView);
  });
}
