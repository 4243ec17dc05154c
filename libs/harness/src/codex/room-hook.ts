import { shellLine } from '@leeway/home/shell-line';
import { z } from 'zod';
import type { RunRequest } from '../harness.js';
import type { AppServer } from './app-server.js';
import { overrides } from './overrides.js';

type RoomHook = NonNullable<RunRequest['roomHook']>;

const hookSchema = z.object({ key: z.string(), source: z.string(), currentHash: z.string() });
const hookListSchema = z.object({ data: z.array(z.object({ hooks: z.array(hookSchema) })) });

export function hookArguments(hook: RoomHook): string[] {
  const hooks = [{ type: 'command', command: shellLine([hook.program, ...hook.args]), timeout: hook.timeoutSeconds }];
  return overrides({ 'hooks.PreToolUse': [{ matcher: 'Bash', hooks }] });
}

/**
 * Codex skips a hook whose hash is not trusted. This trusts ours alone, for one run; the flag that
 * skips the check would also run hooks that the owner has not reviewed.
 */
export async function trustArguments(startedWithHook: AppServer): Promise<string[]> {
  const { data } = await startedWithHook.ask('hooks/list', {}, hookListSchema);
  const ours = data.flatMap(({ hooks }) => hooks).find(({ source }) => source === 'sessionFlags');
  return ours ? overrides({ 'hooks.state': { [ours.key]: { trusted_hash: ours.currentHash } } }) : [];
}
