import { shellLine } from '@leeway/home/shell-line';
import { existsSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';

/** `leeway.js`, past any link that an install made. */
export function ownFile(): string {
  return realpathSync(process.argv[1] ?? '');
}

export function bundleFolder(): string {
  return dirname(ownFile());
}

function isOnPath(): boolean {
  // npm and npx add these folders only for as long as they run.
  const lasting = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.endsWith('node_modules/.bin'));
  const found = lasting.map((folder) => join(folder, 'leeway')).find((file) => existsSync(file));
  return found !== undefined && realpathSync(found) === ownFile();
}

/** A command of this very Leeway that runs as printed in another terminal. */
export function ownCommand(words: string[], home = process.env.LEEWAY_HOME): string {
  const line = shellLine([...(isOnPath() ? ['leeway'] : ['node', ownFile()]), ...words]);
  return home ? `LEEWAY_HOME=${shellLine([resolve(home)])} ${line}` : line;
}
