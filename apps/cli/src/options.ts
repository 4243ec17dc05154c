import type { HireRequest, Permission, Priority } from '@leeway/protocol';
import { HARNESS_NAMES } from '@leeway/protocol/harnesses';
import { type Command, InvalidArgumentError, Option } from 'commander';

export const PERMISSIONS: readonly Permission[] = ['read-only', 'edit', 'full'];

export const PRIORITIES: readonly Priority[] = ['high', 'normal', 'spare'];

const UNIT_SECONDS: Record<string, number> = { '': 1, s: 1, m: 60, h: 3600, d: 86_400 };

export function numberFrom(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(
      most === Infinity ? `Give a number, ${least} or more.` : `Give a number from ${least} to ${most}.`,
    );
  };
}

export function parseSeconds(text: string): number {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)([smhd]?)$/.exec(text) ?? [];
  const seconds = Math.ceil(Number(amount) * (UNIT_SECONDS[unit] ?? NaN));
  if (seconds > 0) return seconds;
  throw new InvalidArgumentError('Give a length of time, such as 90s, 20m or 2h.');
}

/** For an option that may be given more than once. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function jsonOption(): Option {
  return new Option('--json', 'print JSON');
}

export function harnessOption(): Option {
  return new Option('--harness <name>', 'use this harness').choices(HARNESS_NAMES);
}

export function priorityOption(): Option {
  return new Option('--priority <priority>', 'high starts next; spare uses only quota that would expire').choices(
    PRIORITIES,
  );
}

export type AccountFlags = Pick<HireRequest, 'account' | 'role' | 'model'>;

export function addAccountOptions(command: Command): Command {
  return command
    .option('--account <name>', 'use only this account')
    .option('--role <name>', "take a role's harness, model and account")
    .option('--model <name>', 'use this model');
}

/** Makes a verb list its things when it is given none of its subcommands. */
export function listByDefault(command: Command, list: (options: { json?: boolean }) => Promise<void>): void {
  const names = command.commands.map((subcommand) => subcommand.name());
  command
    .usage('[options] [command]')
    .addOption(jsonOption())
    .allowExcessArguments()
    .action(async (options: { json?: boolean }) => {
      const [unknown] = command.args;
      if (unknown !== undefined && unknown !== 'list')
        command.error(`error: unknown command '${unknown}'. Use ${names.join(', ')}, or none to list.`);
      await list(options);
    });
}

export function workerPermissionOption(): Option {
  return new Option(
    '--permission <most>',
    'the most that workers may do. Claude Code defaults to edit; a Codex thread never gives more than its own sandbox',
  ).choices(PERMISSIONS);
}
