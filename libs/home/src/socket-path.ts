import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** The shorter of Linux's and macOS's limits. A longer path would be cut short without a word. */
const LONGEST_SOCKET_PATH_BYTES = 103;

export interface ShortPath {
  path: string;
  /** Call it once the socket is bound or connected. */
  release: () => void;
}

/** A name for a socket that fits the system's limit: its own, or else one through a private, passing link. */
export function shortSocketPath(socket: string): ShortPath {
  if (Buffer.byteLength(socket) <= LONGEST_SOCKET_PATH_BYTES) return { path: socket, release: () => undefined };
  // Not TMPDIR, which may be as deep as the home.
  const folder = mkdtempSync('/tmp/leeway-');
  symlinkSync(dirname(socket), join(folder, 'home'));
  return {
    path: join(folder, 'home', basename(socket)),
    release: () => rmSync(folder, { recursive: true, force: true }),
  };
}
