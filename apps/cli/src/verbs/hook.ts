import type { Command } from 'commander';

export const examples = ['leeway hook room'];

export function define(command: Command): void {
  command
    .command('room')
    .description("Hold a task's shell command until this machine has room")
    .action(async () => (await import('../hooks/room.js')).waitForRoom());
}
