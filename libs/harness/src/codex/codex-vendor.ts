import { join } from 'node:path';
import type { CliFacts } from '../cli-facts.js';

export function authFileOf(folder: string): string {
  return join(folder, 'auth.json');
}

export function configFileOf(folder: string): string {
  return join(folder, 'config.toml');
}

export const CODEX: CliFacts = {
  name: 'codex',
  title: 'Codex',
  npmPackage: '@openai/codex',
  oldestVersion: '0.177.3',
  signInArguments: 'login',
  resumeArgument: 'resume',
  folderVariable: 'CODEX_HOME',
  usedWithoutVariable: (folder, home) => folder === join(home, '.codex'),
  // A sign-in that is kept in the keyring has a config file, and no auth file.
  markerFiles: (folder) => [authFileOf(folder), configFileOf(folder)],
  payerVariables: [
    'CODEX_API_KEY',
    'CODEX_ACCESS_TOKEN',
    'OPENAI_BASE_URL',
    'OPENAI_IDENTITY_TOKEN_FILE',
    'OPENAI_FEDERATION_RULE_ID',
  ],
  usageBlockingVariables: [],
};
