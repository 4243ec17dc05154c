import { shellLine } from '@leeway/home/shell-line';
import type { Command } from 'commander';
import { connect } from '../connect.js';
import { jsonOption } from '../options.js';
import { ownCommand } from '../own-command.js';
import { type JsonOption, show } from '../terminal/output.js';
import { fromNow } from '../terminal/words.js';

export const examples = ['leeway link'];

export function define(command: Command): void {
  command.addOption(jsonOption()).action(async (options: JsonOption) => {
    const joinKey = await (await connect()).createJoinKey();
    show(
      { ...joinKey, command: shellLine(['leeway', 'join', joinKey.url, joinKey.key]) },
      options,
      ({ command: line, expiresAt, loopbackOnly }) => [
        `Run this on the other machine. It works once, and expires ${fromNow(expiresAt, Date.now())}.`,
        '',
        `  ${line}`,
        ...(loopbackOnly
          ? [
              '',
              'This hub listens on loopback, so only this machine can reach it. To open it to',
              'others, over TLS, restart it like this and then link again:',
              '',
              `  ${ownCommand(['up', '--host', '0.0.0.0'])}`,
            ]
          : []),
      ],
    );
  });
}
