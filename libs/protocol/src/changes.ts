import type { Changes } from './workspaces.js';

export function branchOf(worktreeId: string): string {
  return `leeway/${worktreeId}`;
}

/** Such as `3 files, +40 −2`. */
export function changesWords({ fileCount, added, removed }: Pick<Changes, 'fileCount' | 'added' | 'removed'>): string {
  return `${fileCount} ${fileCount === 1 ? 'file' : 'files'}, +${added} −${removed}`;
}

/** For a reader: the encoded contents of binary files are left out, so `git apply` no longer takes it. */
export function withoutBinaryContents(patch: string): string {
  return patch.replace(/(?<=\n)GIT binary patch\n[^]*?(?=diff --git |$)/g, 'Binary files differ\n');
}
