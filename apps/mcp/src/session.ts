import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { type CallMeta, type Confinement, createHarnesses, type McpHost } from '@leeway/harness';
import { HARNESSES, LIMITS, type SessionRequest } from '@leeway/protocol';
import { excerpt } from '@leeway/protocol/text';

export interface LeadSession {
  request: SessionRequest;
  confinement: Confinement;
  /** It is a task or a `leeway launch`, which ends it. */
  borrowed: boolean;
  /** A script that never calls a tool should leave no lead behind. */
  headless: boolean;
}

const UNNAMED_SESSION_ID = randomUUID();

/** The session that makes a call. With no `meta`, the one that started this server. */
export function sessionOf(host: McpHost, meta: CallMeta): LeadSession {
  const { env, pid, folder, permission = 'full' } = host;
  const candidates = Object.values(createHarnesses({ env })).flatMap((harness) => {
    const session = harness.sessionOf(host, meta);
    return session ? { ...session, harness: harness.name } : [];
  });
  // The environment may be inherited from a session that started this one's harness.
  const found = candidates.find(({ namedBy }) => namedBy === 'call') ?? candidates[0];
  const confinement = found?.confinement ?? { permission, folder, sandboxed: false };
  const borrowedId = env.LEEWAY_ATTEMPT_ID || env.LEEWAY_SESSION_ID;
  const request: SessionRequest = {
    sessionId: borrowedId || found?.id || UNNAMED_SESSION_ID,
    name: excerpt(`${found?.harness ?? 'mcp'} in ${basename(confinement.folder) || '/'}`, 0, LIMITS.nameCharacters),
    harness: found?.harness,
    profileFolder: found?.profileFolder,
    permission: confinement.permission,
    attemptId: env.LEEWAY_ATTEMPT_ID || undefined,
    hired: Boolean(env.LEEWAY_SESSION_ID),
    pid,
    threadId: found && HARNESSES[found.harness].wokenBy === 'push' ? found.id : undefined,
  };
  return { request, confinement, borrowed: Boolean(borrowedId), headless: found?.headless ?? false };
}
