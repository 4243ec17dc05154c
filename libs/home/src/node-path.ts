import { existsSync } from 'node:fs';

/** An upgrade by Homebrew or snap deletes the version's own folder, but each keeps a link to the current one. */
export function lastingNodePath(running = process.execPath): string {
  const linked = running
    .replace(/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/')
    .replace(/\/snap\/node\/\d+\//, '/snap/node/current/');
  return existsSync(linked) ? linked : running;
}
