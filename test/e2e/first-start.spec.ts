import { spawnSync } from 'node:child_process';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchFolder } from '../support/scratch.js';

/** What `npm start` runs first, in a clone with nothing installed and an npm that fails. */
function getReady(nodeVersion: string) {
  const clone = scratchFolder();
  copyFileSync('package.json', join(clone, 'package.json'));
  writeFileSync(join(clone, 'npm'), '#!/bin/sh\necho "npm error offline" >&2\nexit 1\n', { mode: 0o755 });
  const pretend = join(clone, 'pretend.cjs');
  writeFileSync(pretend, `Object.defineProperty(process.versions, 'node', { value: '${nodeVersion}' });`);
  const { status, stderr } = spawnSync(process.execPath, ['--require', pretend, resolve('scripts/ready.mjs')], {
    cwd: clone,
    env: { HOME: clone, PATH: clone },
    encoding: 'utf8',
  });
  return { status, lines: stderr.trimEnd().split('\n') };
}

it.each(['18.20.0', '20.9.0', '20.18.3'])('refuses Node %s in one sentence, before it installs', (version) => {
  expect(getReady(version)).toEqual({ status: 1, lines: [expect.stringMatching(/^Leeway needs Node 20.19 or newer/)] });
});

it.each(['20.19.0', '22.1.0'])("installs on Node %s, and ends a failure with npm's words, not a stack", (version) => {
  expect(getReady(version)).toEqual({
    status: 1,
    lines: [
      expect.stringMatching(/^Installing packages/),
      'npm error offline',
      'The packages were not installed: npm says why above.',
    ],
  });
});
