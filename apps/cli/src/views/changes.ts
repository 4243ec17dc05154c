import type { ChangedFile, Changes, Cleaning } from '@leeway/protocol';
import { changesWords } from '@leeway/protocol/changes';
import { colours } from '../terminal/colours.js';
import { type Screen, table } from '../terminal/layout.js';
import { plainText } from '../terminal/plain.js';

function fileRow({ status, path, from, added, removed }: ChangedFile): string[] {
  return [status, added === null ? 'binary' : `+${added} −${removed ?? 0}`, from ? `${from} → ${path}` : path];
}

export function changesView(changes: Changes, screen: Screen): string[] {
  const unlisted = changes.fileCount - changes.files.length;
  return [
    ...table(changes.files.map(fileRow), screen),
    ...(unlisted > 0 ? [`and ${unlisted} more`] : []),
    `${changesWords(changes)}, on ${changes.branch}`,
  ];
}

export function colouredPatch(patch: string): string {
  return plainText(patch).replace(/^(diff |@@|[+-]).*/gm, (line, start: string) => {
    if (start === 'diff ' || /^(\+\+\+|---) /.test(line)) return colours.bold(line);
    return start === '@@' ? colours.cyan(line) : start === '+' ? colours.green(line) : colours.red(line);
  });
}

export function cleaningView({ machines }: Cleaning, dryRun: boolean): string[] {
  return machines.flatMap(({ machine, failure, worktrees }) => {
    const removed = worktrees.filter(({ keptBecause }) => keptBecause === null).length;
    const count = `${dryRun ? 'would remove' : 'removed'} ${removed} ${removed === 1 ? 'worktree' : 'worktrees'}`;
    return [
      ...(failure && worktrees.length === 0 ? [] : [`${machine}: ${count}.`]),
      ...worktrees.flatMap(({ folder, keptBecause }) => (keptBecause ? [`  Kept ${folder}. ${keptBecause}`] : [])),
      ...(failure ? [`${machine}: ${failure}`] : []),
    ];
  });
}
