import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { SECOND_MS } from '@leeway/protocol';

/** The low byte of errSecInteractionNotAllowed. */
const LOCKED = 36;

/** Runs macOS's `security`, and gives its exit status. */
type Security = (...args: string[]) => number | null;

const runSecurity: Security = (...args) =>
  spawnSync('/usr/bin/security', args, { stdio: 'ignore', timeout: 10 * SECOND_MS }).status;

/** Claude Code names a profile's Keychain item after the very spelling of CLAUDE_CONFIG_DIR. */
function itemFor(spelling: string): string {
  return `Claude Code-credentials-${createHash('sha256').update(spelling.normalize('NFC')).digest('hex').slice(0, 8)}`;
}

/** Why a sign-in that macOS holds is not found. It asks only whether an item exists, never for its secret. */
export function keychainTrouble(folder: string, security = runSecurity): string | null {
  if (security('show-keychain-info') === LOCKED) {
    return 'The login Keychain is locked, as it is over SSH. Run "security unlock-keychain", or start Leeway from the desktop with "leeway service install".';
  }
  const other = folder.endsWith('/') ? folder.replace(/\/+$/, '') : `${folder}/`;
  if (security('find-generic-password', '-s', itemFor(other)) !== 0) return null;
  return `The Keychain has a sign-in made with CLAUDE_CONFIG_DIR=${other}, and the slash counts. List that spelling in profiles.claude in the config.`;
}
