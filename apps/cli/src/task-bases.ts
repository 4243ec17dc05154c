import type { HubClient } from '@leeway/client';
import type { BatchPart } from '@leeway/protocol';
import type { TaskOptions } from './task-request.js';
import { note } from './terminal/output.js';

/** Gives each worktree request its project and its base from the checkout here, and notes what is worth a remark. */
export async function withBases<Request extends BatchPart>(
  hub: HubClient,
  requests: Request[],
  { base: ref, withChanges, dryRun }: TaskOptions & { dryRun?: boolean },
): Promise<Request[]> {
  if (!requests.some(({ worktree }) => worktree)) return requests;
  const { WorktreeBases } = await import('@leeway/client/worktree-bases');
  const bases = new WorktreeBases({ hub, env: process.env, folder: process.cwd(), trust: 'owner', dryRun });
  const based: Request[] = [];
  for (const request of requests)
    based.push(request.worktree ? await bases.add(request, { ref, withChanges }) : request);
  for (const remark of bases.remarks) note(remark);
  return based;
}
