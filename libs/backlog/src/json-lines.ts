import { getNodeValue, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { BacklogError, type BacklogFile } from './entry.js';

/** Each value is a task, or a prompt alone. They may also span lines, or stand in one array. */
export function readJsonLines(text: string): BacklogFile {
  const asArray = `[${text}\n]`;
  const lineStarts = Array.from(asArray.matchAll(/\n/g), ({ index }) => index + 1);
  const lineAt = (offset: number): number => lineStarts.findLastIndex((start) => start <= offset) + 2;
  const errors: ParseError[] = [];
  const values = parseTree(asArray, errors, { allowTrailingComma: true })?.children ?? [];

  const starts = new Set(values.map(({ offset }) => offset));
  const mistake = errors.find(
    ({ error, offset }) => printParseErrorCode(error) !== 'CommaExpected' || !starts.has(offset),
  );
  if (mistake) {
    // An unclosed value is noticed only lines later.
    const begun = values.findLast(({ offset }) => offset <= mistake.offset);
    const isInside = begun && mistake.offset <= begun.offset + begun.length && begun.type !== 'array';
    const trouble = printParseErrorCode(mistake.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    throw BacklogError.onLine(lineAt(isInside ? begun.offset : mistake.offset), `this is not JSON (${trouble})`);
  }
  const entries = values
    .flatMap((value) => (value.type === 'array' ? (value.children ?? []) : value))
    .map((node) => {
      const line = lineAt(node.offset);
      if (node.type === 'string') return { line, fields: { prompt: node.value as string } };
      if (node.type !== 'object') throw BacklogError.onLine(line, 'give a prompt in quotes, or {"prompt": "…"}');
      // Spreadsheets and scripts write null for a field that is not set.
      const given = Object.entries(getNodeValue(node) as object).filter(([, value]) => value !== null);
      return { line, fields: Object.fromEntries(given) };
    });
  return { entries, finished: 0, leftOutLines: [] };
}
