import { plainCopy, plainJson, plainLine } from './plain.js';
import { clearProgress } from './progress.js';

export interface JsonOption {
  json?: boolean;
}

export function print(lines: readonly string[]): void {
  clearProgress();
  process.stdout.write(`${lines.join('\n')}\n`);
}

/** One sentence, which may hold untrusted text. */
export function say(sentence: string): void {
  print([plainLine(sentence)]);
}

/** The same on stderr, beside output that a script may be reading. */
export function note(sentence: string): void {
  clearProgress();
  process.stderr.write(`${plainLine(sentence)}\n`);
}

/** As JSON when asked; otherwise through the view, which sees only plain text. */
export function show<Value>(value: Value, { json }: JsonOption, view: (value: Value) => string[]): void {
  print(json ? [plainJson(value)] : view(plainCopy(value)));
}
