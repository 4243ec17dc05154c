import type { ChangedFile } from '@leeway/protocol';
import type { Repository } from './repository.js';

const DIFF = ['diff-tree', '-r', '--find-renames', '--no-textconv', '--no-ext-diff'];
const STATUSES: Partial<Record<string, ChangedFile['status']>> = { A: 'added', D: 'deleted', R: 'renamed' };

export async function changedFiles(repository: Repository, base: string, commit: string): Promise<ChangedFile[]> {
  // Every file's `--raw` record comes first, and then, in the same order, its counts.
  const fields = (await repository.text([...DIFF, '-z', '--raw', '--numstat', base, commit])).split('\0').reverse();
  const next = (): string => fields.pop() ?? '';
  const named: Pick<ChangedFile, 'path' | 'status' | 'from'>[] = [];
  while (fields.at(-1)?.startsWith(':')) {
    const status = STATUSES[/ ([A-Z])\d*$/.exec(next())?.[1] ?? ''] ?? 'modified';
    named.push({ status, ...(status === 'renamed' && { from: next() }), path: next() });
  }
  return named.map((file) => {
    const [added, removed] = next().split('\t');
    if (file.status === 'renamed') fields.length -= 2;
    return { ...file, added: lineCount(added), removed: lineCount(removed) };
  });
}

function lineCount(written: string | undefined): number | null {
  return written === '-' ? null : Number(written);
}

/** One that `git apply` takes. If that is too large, it is `cut`: binary contents go first, and then its end. */
export async function patchBetween(
  repository: Repository,
  base: string,
  commit: string,
  mostBytes: number,
): Promise<{ bytes: Buffer; cut: boolean }> {
  const diff = ['-c', 'core.quotePath=false', ...DIFF, '--patch'];
  const whole = await repository.run([...diff, '--binary', base, commit], { mostBytes });
  if (!whole.cut) return { bytes: whole.output, cut: false };
  const { output } = await repository.run([...diff, base, commit], { mostBytes });
  return { bytes: output.subarray(0, output.lastIndexOf('\n') + 1), cut: true };
}
