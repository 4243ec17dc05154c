import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** What one turn of a simulated run leaves in its folder, and what it says of that. */
export interface Handiwork {
  /** Contents by path. */
  files: Record<string, string>;
  answer: string;
}

export function writeFiles(folder: string, files: Handiwork['files']): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

/** Does the first turn that the folder does not show yet, so that a reply gets the next. Gives its answer. */
export function doNextTurn(folder: string, turns: readonly Handiwork[]): string | undefined {
  const holds = ([path, text]: [string, string]): boolean =>
    existsSync(join(folder, path)) && readFileSync(join(folder, path), 'utf8') === text;
  const turn = turns.find(({ files }) => !Object.entries(files).every(holds)) ?? turns.at(-1);
  if (turn) writeFiles(folder, turn.files);
  return turn?.answer;
}
