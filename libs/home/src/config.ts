import { homedir } from 'node:os';
import { z } from 'zod';
import { parseJsonWithComments, readConfigText } from './config-file.js';
import { type Config, configSchema } from './config-schema.js';
import { homePaths } from './paths.js';
import { UserError } from './user-error.js';

export { readConfigText };
export type { Config, Endpoint } from './config-schema.js';

/** A home with no config file has the defaults, which run nothing. */
export function readConfig(env: NodeJS.ProcessEnv): Config {
  return parseConfig(readConfigText(env), env);
}

export function parseConfig(text: string, env: NodeJS.ProcessEnv): Config {
  const file = homePaths(env).config;
  const checked = configSchema(env.HOME ?? homedir()).safeParse(parseJsonWithComments(text, file) ?? {});
  if (checked.success) return checked.data;
  throw new UserError(`${file}: ${checked.error.issues.map(describeIssue).join('; ')}.`);
}

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => `${z.core.toDotPath([...issue.path, key])} is not a known key`).join('; ');
  }
  return `${z.core.toDotPath(issue.path) || 'the whole file'}: ${issue.message.replace(/^Invalid \w+: /, '')}`;
}
