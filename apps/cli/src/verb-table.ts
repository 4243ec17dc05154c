import type { Verb } from './verb.js';

function verb(group: Verb['group'], summary: string, load: Verb['load']): Verb {
  return { group, summary, load };
}

/** Every verb, in the order of the help. Only the one that runs is loaded. */
// prettier-ignore
export const VERBS: Record<string, Verb> = {
  // Start

  // Accounts
  release: verb('Accounts', 'Put a held account back in the ranking', () => import('./verbs/release.js')),

  // Tasks
  exec: verb('Tasks', 'Run a command here, once this machine has room', () => import('./verbs/exec.js')),
  'room-hook': verb(null, "Hold a task's shell command until there is room", () => import('./verbs/room-hook.js')),

  // Fleet

  // Upkeep
};
