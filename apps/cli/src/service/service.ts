import { allowedEnvironment } from '@leeway/harness';
import { readConfig } from '@leeway/home/config';
import { lastingNodePath } from '@leeway/home/node-path';
import { homePaths } from '@leeway/home/paths';
import { Command } from 'commander';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { absolutePath } from '../folders.js';
import { localHarnesses } from '../local-harnesses.js';
import { ownFile } from '../own-command.js';
import { addAgentFlags, addHubFlags } from '../serving/flags.js';
import type { Service } from './manager.js';

export const PARTS = ['up', 'hub', 'agent'] as const;
export type Part = (typeof PARTS)[number];

/** A service starts with almost no environment, so what Leeway reads is written into it. */
const KEPT = /^(PATH|LEEWAY_(DATABASE_URL|REDIS_URL|OWNER_TOKEN|LOG_LEVEL))$/;
/** These belong to one login, and would be wrong in the next. */
const PASSING = /^(TERM|COLORTERM|TMPDIR|SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS|XDG_RUNTIME_DIR|DISPLAY)$/;
const PATH_FLAGS = ['--allow', '--tls-cert', '--tls-key'];

export function logFile(): string {
  return join(homePaths(process.env).root, 'service.log');
}

/** A mistake is refused now, and not by a service that fails again and again. It also runs in another folder. */
function checkedFlags(part: Part, flags: string[]): string[] {
  const command = new Command(part).exitOverride();
  if (part !== 'agent') addHubFlags(command);
  if (part !== 'hub') addAgentFlags(command);
  command.parse(flags, { from: 'user' });
  const words = flags.flatMap((word) => /^(--[^=]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
  return words.map((word, index) => (PATH_FLAGS.includes(words[index - 1] ?? '') ? absolutePath(word) : word));
}

export function describeService(named: Part | undefined, flags: string[]): Service {
  const { env } = process;
  const paths = homePaths(env);
  const part = named ?? (existsSync(paths.link) && !existsSync(paths.localHub) ? 'agent' : 'up');
  const forChildren = allowedEnvironment({ env, passEnv: readConfig(env).passEnv });
  const selectors = Object.values(localHarnesses()).map(({ folderVariable }) => folderVariable);
  const kept = Object.entries(env).filter(
    ([name]) => KEPT.test(name) || selectors.includes(name) || (name in forChildren && !PASSING.test(name)),
  );
  return {
    command: [lastingNodePath(), ownFile(), part, ...(part === 'up' ? ['--quiet'] : []), ...checkedFlags(part, flags)],
    env: { ...(Object.fromEntries(kept) as Record<string, string>), LEEWAY_HOME: paths.root },
    logFile: logFile(),
  };
}
