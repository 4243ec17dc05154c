import { withoutBinaryContents } from '@leeway/protocol/changes';
import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from 'diff';

export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'note';
  /** Its number in the file before and after. */
  before?: number;
  after?: number;
  text: string;
}

export interface DiffFile {
  path: string;
  /** What its lines do not show: "New", "Renamed from a.ts", "Binary". */
  notes: string[];
  added: number;
  removed: number;
  lines: DiffLine[];
}

function linesOf({ oldStart, newStart, lines }: StructuredPatchHunk): DiffLine[] {
  let [before, after] = [oldStart, newStart];
  return lines.map((line): DiffLine => {
    const text = line.slice(1);
    if (line.startsWith('+')) return { kind: 'added', after: after++, text };
    if (line.startsWith('-')) return { kind: 'removed', before: before++, text };
    if (line.startsWith('\\')) return { kind: 'note', text: text.trim() };
    return { kind: 'same', before: before++, after: after++, text };
  });
}

function fileOf(patch: StructuredPatch): DiffFile {
  const { isCreate, isDelete, isRename, isBinary, oldMode, newMode, hunks } = patch;
  const [from = '', to = ''] = [patch.oldFileName, patch.newFileName].map((name) => name?.replace(/^[ab]\//, ''));
  const gap: DiffLine = { kind: 'note', text: '⋯' };
  const lines = hunks.flatMap((hunk) => (hunk.oldStart > 1 ? [gap, ...linesOf(hunk)] : linesOf(hunk)));
  const notes = [
    isCreate && 'New',
    isDelete && 'Deleted',
    isRename && `Renamed from ${from}`,
    isBinary && 'Binary',
    oldMode && newMode && `Mode ${oldMode} to ${newMode}`,
  ];
  return {
    path: isDelete ? from : to,
    notes: notes.filter((note) => typeof note === 'string'),
    added: lines.filter(({ kind }) => kind === 'added').length,
    removed: lines.filter(({ kind }) => kind === 'removed').length,
    lines,
  };
}

/** A patch that was cut short ends inside a file, which is left out. */
export function diffFiles(patch: string, isCut: boolean): DiffFile[] {
  const whole = isCut ? patch.slice(0, patch.lastIndexOf('\ndiff --git ') + 1) : patch;
  return whole === '' ? [] : parsePatch(withoutBinaryContents(whole)).map(fileOf);
}
