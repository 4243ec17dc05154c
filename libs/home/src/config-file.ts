import { existsSync, readFileSync } from 'node:fs';
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { homePaths } from './paths.js';
import { UserError } from './user-error.js';

export function readConfigText(env: NodeJS.ProcessEnv): string {
  const file = homePaths(env).config;
  try {
    return existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : '';
  } catch (cause) {
    throw new UserError(`${file} cannot be read: ${(cause as Error).message}.`, { cause });
  }
}

export function parseJsonWithComments(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const line = text.slice(0, first.offset).split('\n').length;
  const mistake = printParseErrorCode(first.error).replace(/(?<=.)[A-Z]/g, ' $&');
  throw new UserError(`${file}, line ${line}: ${mistake.toLowerCase()}. It should be JSON, which may have comments.`);
}

export function expandHome(path: string, homeFolder: string): string {
  return path.replace(/^~(?=\/|$)/, () => homeFolder);
}
