import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { type HarnessName, LIMITS, type Permission, type SessionRequest } from '@leeway/protocol';
import { excerpt } from '@leeway/protocol/excerpt';
import { DEFAULT_PERMISSION, narrowerPermission } from '@leeway/protocol/permissions';
import { codexConfinement, SANDBOX_META } from './codex-sandbox.js';
import type { Confinement } from './confinement.js';

/** The program that started this server. */
export interface Host {
  env: NodeJS.ProcessEnv;
  folder: string;
  pid: number;
  /** The most that workers may do. A sandbox may narrow it. */
  permission?: Permission;
}

export type CallMeta = Record<string, unknown> | undefined;

export interface Session {
  request: SessionRequest;
  confinement: Confinement;
  /** It is a task or a `leeway launch`, which ends it. */
  borrowed: boolean;
}

const UNNAMED_SESSION_ID = randomUUID();

/** Claude Code names its session in the environment; Codex names its thread on each call. */
export function sessionOf(host: Host, meta: CallMeta): Session {
  const { env, pid } = host;
  const threadId = typeof meta?.threadId === 'string' ? meta.threadId : undefined;
  const harness = threadId ? 'codex' : env.CLAUDE_CODE_SESSION_ID ? 'claude' : undefined;
  const confinement = confinementOf(host, harness, meta);
  const borrowedId = env.LEEWAY_ATTEMPT_ID || env.LEEWAY_SESSION_ID;
  const request: SessionRequest = {
    sessionId: borrowedId || threadId || env.CLAUDE_CODE_SESSION_ID || UNNAMED_SESSION_ID,
    name: excerpt(`${harness ?? 'mcp'} in ${basename(confinement.folder) || '/'}`, 0, LIMITS.nameCharacters),
    harness,
    profileFolder: (threadId ? env.CODEX_HOME : env.CLAUDE_CONFIG_DIR) || undefined,
    permission: confinement.permission,
    attemptId: env.LEEWAY_ATTEMPT_ID || undefined,
    hired: Boolean(env.LEEWAY_SESSION_ID),
    pid,
    threadId,
  };
  return { request, confinement, borrowed: Boolean(borrowedId) };
}

function confinementOf(
  { env, folder, permission }: Host,
  harness: HarnessName | undefined,
  meta: CallMeta,
): Confinement {
  if (harness === 'codex') {
    const sandbox = codexConfinement(meta?.[SANDBOX_META], folder);
    return { ...sandbox, permission: narrowerPermission(sandbox.permission, permission ?? 'full') };
  }
  // Claude Code does not tell a server its mode. Inside a task, the hub holds the lead to the task's own permission.
  const assumed = harness === 'claude' && !env.LEEWAY_ATTEMPT_ID ? DEFAULT_PERMISSION : 'full';
  return { permission: permission ?? assumed, folder, sandboxed: false };
}
