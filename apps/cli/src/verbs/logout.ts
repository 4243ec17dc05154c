import { readLogin, readMachineLink } from '@leeway/home/credentials';
import { homePaths } from '@leeway/home/paths';
import type { Command } from 'commander';
import { rm } from 'node:fs/promises';
import { revokeLogin } from '../logins.js';
import { say } from '../terminal/output.js';

export const examples = ['leeway logout'];

export function define(command: Command): void {
  command.action(async () => {
    const paths = homePaths(process.env);
    const login = readLogin(paths.login);
    await rm(paths.login, { force: true });
    if (login) await revokeLogin(login, readMachineLink(paths.link));
    say(login ? 'Logged out. This machine stays linked.' : 'Nobody has logged in here.');
  });
}
