import { existsSync, readFileSync } from 'node:fs';

/** How a harness should start Leeway. */
export interface Registration {
  /** Node and Leeway by their full paths, since a harness's own PATH may hold neither. */
  command: string;
  script: string;
  serverArgs: string[];
  /** Only when it is not the default. */
  leewayHome: string | undefined;
}

export interface FileChange {
  file: string;
  /** What is added or taken away, as the person is shown it. */
  subject: string;
  entry: string;
  before: string;
  after: string;
}

export function readIfThere(file: string): string {
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}
