import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** An empty folder. The test runner removes its whole TMPDIR afterwards. */
export function scratchFolder(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), 't-')));
}
