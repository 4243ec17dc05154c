import { fenceAgainst } from '@leeway/allocation';
import type { Config } from '@leeway/home/config';
import { realFolder } from '@leeway/home/real-folder';
import type { Fence, Work } from '@leeway/protocol';

/** Who a prompt is sent to. */
export type Viewer =
  Pick<Extract<Work, { kind: 'harness' }>, 'kind' | 'accountId'> | { kind: 'endpoint'; endpoint: string };

/** Why the viewer may not see work in a real folder, once the links in the fences' own folders are resolved. */
export function fenceHere(fences: readonly Fence[], viewer: Viewer, cwd: string, config: Config): string | null {
  if (viewer.kind === 'endpoint' && config.endpoints[viewer.endpoint]?.local) return null;
  const resolved = fences.map((fence) => ({
    ...fence,
    folders: fence.folders.map((folder) => realFolder(folder) ?? folder),
  }));
  return fenceAgainst(resolved, viewer.kind === 'harness' ? viewer.accountId : null, { cwd })?.words ?? null;
}
