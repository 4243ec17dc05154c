import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { CliFacts } from '../cli-facts.js';

const STATE_FILE = '.claude.json';

/** The default folder has two: beside it, and inside it for `CLAUDE_CONFIG_DIR=~/.claude`. Any other has one. */
export function possibleStateFiles(folder: string, home: string): string[] {
  const isDefaultFolder = resolve(folder) === resolve(home, '.claude');
  return [...(isDefaultFolder ? [home] : []), folder].map((place) => join(place, STATE_FILE));
}

/** The variable is left unset for the default folder, unless the state inside it shows that the owner always sets it. */
function isDefaultProfile(folder: string, home: string): boolean {
  const [beside = '', inside] = possibleStateFiles(folder, home);
  if (!inside) return false;
  return !existsSync(inside) || (existsSync(beside) && (namesAccount(beside) || !namesAccount(inside)));
}

function namesAccount(stateFile: string): boolean {
  try {
    return readFileSync(stateFile).includes('"oauthAccount"');
  } catch {
    return false;
  }
}

export function stateFileOf(folder: string, home: string): string {
  return join(isDefaultProfile(folder, home) ? home : folder, STATE_FILE);
}

export function credentialsFileOf(folder: string): string {
  return join(folder, '.credentials.json');
}

export const CLAUDE: CliFacts = {
  name: 'claude',
  title: 'Claude Code',
  npmPackage: '@anthropic-ai/claude-code',
  oldestVersion: '2.1.309',
  signInArguments: 'auth login',
  resumeArgument: '--resume',
  folderVariable: 'CLAUDE_CONFIG_DIR',
  usedWithoutVariable: isDefaultProfile,
  markerFiles: (folder, home) => [stateFileOf(folder, home), credentialsFileOf(folder)],
  payerVariables: [
    'ANTHROPIC_API_KEY',
    'ANTHROPIC_AUTH_TOKEN',
    'ANTHROPIC_BASE_URL',
    'ANTHROPIC_PROFILE',
    'ANTHROPIC_FEDERATION_RULE_ID',
    'ANTHROPIC_ORGANIZATION_ID',
    'CLAUDE_CODE_OAUTH_TOKEN',
    'CLAUDE_SECURESTORAGE_CONFIG_DIR',
    'CLAUDE_CODE_SIMPLE',
    'CLAUDE_CODE_USE_BEDROCK',
    'CLAUDE_CODE_USE_VERTEX',
    'CLAUDE_CODE_USE_FOUNDRY',
    'CLAUDE_CODE_USE_MANTLE',
    'CLAUDE_CODE_USE_ANTHROPIC_AWS',
    'CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD',
  ],
  usageBlockingVariables: ['CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC'],
};
