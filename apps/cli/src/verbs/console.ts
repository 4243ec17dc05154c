import { findHub } from '@leeway/client/find-hub';
import type { Command } from 'commander';
import { clientFor } from '../connect.js';
import { consoleLink } from '../console-link.js';
import { jsonOption } from '../options.js';
import { type JsonOption, note, show } from '../terminal/output.js';
import { fromNow } from '../terminal/words.js';

export const examples = ['leeway console', 'leeway console --url https://192.168.1.20:7433'];

export function define(command: Command): void {
  command
    .option('--url <url>', "the hub's address as the browser reaches it")
    .addOption(jsonOption())
    .action(async (options: JsonOption & { url?: string }) => {
      const hub = await findHub(process.env);
      const signIn = await consoleLink(clientFor(hub), options.url ?? hub.url);
      note(`This link signs in once, and expires ${fromNow(signIn.expiresAt, Date.now())}.`);
      show(signIn, options, ({ link }) => [link]);
    });
}
