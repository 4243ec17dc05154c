import { fitting, widthOf } from './width.js';

const GAP = '  ';

/** What a view needs to know of the world, so that it can be a pure function. */
export interface Screen {
  columns: number;
  nowMs: number;
}

export function currentScreen(): Screen {
  return { columns: Math.max(60, Math.min(process.stdout.columns || 80, 120)), nowMs: Date.now() };
}

export function pad(text: string, columns: number): string {
  return text + ' '.repeat(Math.max(0, columns - widthOf(text)));
}

/** For text without colours. */
export function clip(text: string, columns: number): string {
  return widthOf(text) <= columns ? text : `${fitting(text, columns - 1)}…`;
}

/** Breaks only at spaces, so that a long path or address can still be copied whole. */
function wrap(text: string, columns: number): string[] {
  const lines: string[][] = [];
  let width = Infinity;
  for (const word of text.split(' ')) {
    width += 1 + widthOf(word);
    if (width > columns) {
      lines.push([]);
      width = widthOf(word);
    }
    lines.at(-1)?.push(word);
  }
  return lines.map((words) => words.join(' '));
}

/** Wraps to the screen, with later lines set in as far as the lead-in reaches. */
export function paragraph(leadIn: string, text: string, { columns }: Screen): string[] {
  const indent = widthOf(leadIn);
  const lines = wrap(text, Math.max(20, columns - indent));
  return lines.map((line, index) => ((index === 0 ? leadIn : ' '.repeat(indent)) + line).trimEnd());
}

/** Aligned columns. The last takes what is left of the screen, and wraps. */
export function table(rows: string[][], screen: Screen): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => widthOf(row[column] ?? ''))));
  return rows.flatMap((row) => {
    const cells = row.slice(0, -1).map((cell, column) => pad(cell, widths[column] ?? 0) + GAP);
    return paragraph(cells.join(''), row.at(-1) ?? '', screen);
  });
}

/** One line with `right` at the screen's edge. */
export function spread(left: string, right: string, { columns }: Screen): string {
  return right === '' ? left : pad(`${left} `, columns - widthOf(right)) + right;
}
