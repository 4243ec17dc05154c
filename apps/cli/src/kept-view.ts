import { readFileSync } from 'node:fs';
import { homePaths } from '@leeway/home/paths';
import type { KeptView } from '@leeway/protocol';

/** What the hub last told this machine's agent. Null if it never has. */
export function keptView(env: NodeJS.ProcessEnv): KeptView | null {
  try {
    return JSON.parse(readFileSync(homePaths(env).view, 'utf8')) as KeptView;
  } catch {
    return null;
  }
}
