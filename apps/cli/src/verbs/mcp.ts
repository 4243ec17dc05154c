import type { Permission } from '@leeway/protocol';
import type { Command } from 'commander';
import { workerPermissionOption } from '../options.js';

export const examples = ['leeway mcp', 'leeway mcp --permission read-only'];

export function define(command: Command): void {
  command.addOption(workerPermissionOption()).action(async ({ permission }: { permission?: Permission }) => {
    const { serveMcp } = await import('../../../mcp/src/main.js');
    await serveMcp({ env: process.env, folder: process.cwd(), pid: process.ppid, permission });
  });
}
