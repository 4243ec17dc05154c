import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import { type Config, configSchema } from './config-schema.js';
import { homePaths } from './paths.js';
import { UserError } from './user-error.js';

export type { Config, Endpoint } from './config-schema.js';

/** A home with no config file has the defaults, which run nothing. */
export function readConfig(env: NodeJS.ProcessEnv): Config {
  return parseConfig(readConfigText(env), env);
}

export function readConfigText(env: NodeJS.ProcessEnv): string {
  const file = homePaths(env).config;
  try {
    return existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : '';
  } catch (cause) {
    throw new UserError(`${file} cannot be read: ${(cause as Error).message}.`, { cause });
  }
}

export function parseConfig(text: string, env: NodeJS.ProcessEnv): Config {
  const file = homePaths(env).config;
  const checked = configSchema(env.HOME ?? homedir()).safeParse(parseJsonWithComments(text, file) ?? {});
  if (checked.success) return checked.data;
  throw new UserError(`${file}: ${checked.error.issues.map(describeIssue).join('; ')}.`);
}

function parseJsonWithComments(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split('\n').length;
  const mistake = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, ' $&');
  throw new UserError(`${file}, line ${line}: ${mistake.toLowerCase()}. It should be JSON, which may have comments.`);
}

function describeIssue(issue: z.core.$ZodIssue): string {
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => `${z.core.toDotPath([...issue.path, key])} is not a known key`).join('; ');
  }
  return `${z.core.toDotPath(issue.path) || 'the whole file'}: ${issue.message.replace(/^Invalid \w+: /, '')}`;
}
