import { existsSync, readFileSync } from 'node:fs';
import { UserError } from '@leeway/home/user-error';

/** How a harness should start Leeway. */
export interface Registration {
  /** Node and Leeway by their full paths, since a harness's own PATH may hold neither. */
  command: string;
  script: string;
  serverArgs: string[];
  /** Only when it is not the default. */
  leewayHome: string | undefined;
  /** Unset: only where the owner has no status line of their own. */
  statusLine?: boolean;
}

export interface FileChange {
  file: string;
  /** What is added or taken away, as the person is shown it. */
  entries: { subject: string; text: string }[];
  before: string;
  after: string;
}

export function readIfThere(file: string): string {
  try {
    return existsSync(file) ? readFileSync(file, 'utf8') : '';
  } catch (cause) {
    throw unreadable(file, (cause as Error).message);
  }
}

export function unreadable(file: string, why: string): UserError {
  return new UserError(`${file} cannot be read (${why}). Fix it, then run setup again.`);
}
