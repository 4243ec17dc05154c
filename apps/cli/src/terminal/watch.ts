import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { colours } from './colours.js';
import { print } from './output.js';

const REFRESH_MS = 1000;

function redraw(lines: string[]): void {
  const room = Math.max(2, process.stdout.rows - 1);
  const shown =
    lines.length > room
      ? [...lines.slice(0, room - 1), colours.dim(`… and ${lines.length - room + 1} more lines`)]
      : lines;
  // Written over the last frame and not after clearing it, which would flicker.
  process.stdout.write(`\x1b[H${shown.map((line) => `\x1b[2K${line}\n`).join('')}\x1b[J`);
}

/** Redraws a terminal until the person stops it. Anywhere else, prints each change. */
export async function watch<Value>(read: () => Promise<Value>, view: (value: Value) => string[]): Promise<never> {
  if (process.stdout.isTTY) process.stdout.write('\n'.repeat(process.stdout.rows));
  for (let last: Value | undefined; ;) {
    const value = await read();
    if (process.stdout.isTTY) redraw(view(value));
    else if (!isDeepStrictEqual(value, last)) print([...view(value), '']);
    last = value;
    await sleep(REFRESH_MS);
  }
}
