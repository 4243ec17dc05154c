import { DEFAULT_PERMISSION } from '@leeway/protocol';
import type { HarnessSession, McpHost } from '../harness.js';
import { CLAUDE } from './claude-vendor.js';

/** Claude Code names its session in a server's environment. */
export function claudeSession({ env, folder, permission }: McpHost): HarnessSession | null {
  const id = env.CLAUDE_CODE_SESSION_ID;
  if (!id) return null;
  // It does not tell a server its mode. Inside a task, the hub holds the lead to the task's own permission.
  const assumed = env.LEEWAY_ATTEMPT_ID ? 'full' : DEFAULT_PERMISSION;
  return {
    id,
    namedBy: 'environment',
    profileFolder: env[CLAUDE.folderVariable] || undefined,
    headless: env.CLAUDE_CODE_ENTRYPOINT?.startsWith('sdk-') ?? false,
    confinement: { permission: permission ?? assumed, folder, sandboxed: false },
  };
}
