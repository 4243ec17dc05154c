import { inLocalTime, jsonInLocalTime } from '@leeway/protocol/clock-times';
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
  print([plainLine(inLocalTime(sentence, Date.now()))]);
}

/** The same on stderr, beside output that a script may be reading. */
export function note(sentence: string): void {
  clearProgress();
  process.stderr.write(`${plainLine(inLocalTime(sentence, Date.now()))}\n`);
}

/** As JSON when asked; otherwise through the view, which sees only plain text and local times. */
export function show<Value>(value: Value, { json }: JsonOption, view: (value: Value) => string[]): void {
  if (json) print([plainJson(value)]);
  else print(view(plainCopy(JSON.parse(jsonInLocalTime(JSON.stringify(value), Date.now())) as Value)));
}
