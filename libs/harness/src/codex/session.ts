import { fileURLToPath } from 'node:url';
import { narrowerPermission } from '@leeway/protocol';
import { z } from 'zod';
import type { CallMeta, Confinement, HarnessSession, McpHost } from '../harness.js';
import { CODEX } from './codex-vendor.js';

/** Codex describes its sandbox on every call to a server that declares this capability. */
export const SANDBOX_META = 'codex/sandbox-state-meta';

const entrySchema = z.object({
  access: z.string(),
  path: z.object({ path: z.string().optional(), value: z.object({ kind: z.string() }).optional() }),
});

const sandboxSchema = z.object({
  sandboxCwd: z.string().transform((cwd) => (cwd.startsWith('file:') ? fileURLToPath(cwd) : cwd)),
  permissionProfile: z.object({
    type: z.string(),
    file_system: z.object({ entries: z.array(entrySchema).default([]) }).optional(),
  }),
});

/** Codex names its thread on each call. */
export function codexSession({ env, folder, permission = 'full' }: McpHost, meta: CallMeta): HarnessSession | null {
  if (typeof meta?.threadId !== 'string') return null;
  const sandbox = confinementOf(meta[SANDBOX_META], folder);
  return {
    id: meta.threadId,
    namedBy: 'call',
    profileFolder: env[CODEX.folderVariable] || undefined,
    confinement: { ...sandbox, permission: narrowerPermission(sandbox.permission, permission) },
  };
}

/** A sandbox that is not described, or not in a form we know, counts as read-only. */
function confinementOf(described: unknown, startedIn: string): Confinement {
  const sandbox = sandboxSchema.safeParse(described).data;
  if (!sandbox) return { permission: 'read-only', folder: startedIn, sandboxed: true };
  const { sandboxCwd: folder, permissionProfile: profile } = sandbox;
  if (profile.type === 'disabled') return { permission: 'full', folder, sandboxed: false };
  const writesFolder = profile.file_system?.entries.some(
    ({ access, path }) => access === 'write' && (path.path === folder || path.value?.kind === 'project_roots'),
  );
  return { permission: writesFolder ? 'edit' : 'read-only', folder, sandboxed: true };
}
