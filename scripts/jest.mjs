// Runs one suite with a scratch HOME and a cleared environment, so that no test can meet a real sign-in.
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundlePackages } from './test-packages.mjs';

await bundlePackages();

const [suite = 'default', ...jestArguments] = process.argv.slice(2);
const scratch = mkdtempSync(join(tmpdir(), 'lw-'));
// PostgreSQL refuses to run as root, so its folder in here must be reachable by another user.
chmodSync(scratch, 0o711);
const testOptions = Object.entries(process.env).filter(([name]) => name.startsWith('LEEWAY_TEST_'));

/** The last two are the hub's own: optimising PostgreSQL's WebAssembly would double a hub spec's processor time. */
const NODE_FLAGS = ['--experimental-vm-modules', '--no-warnings', '--no-wasm-tier-up', '--no-wasm-dynamic-tiering'];

const { status } = spawnSync(process.execPath, [...NODE_FLAGS, 'node_modules/jest/bin/jest.js', ...jestArguments], {
  stdio: 'inherit',
  env: {
    ...Object.fromEntries(testOptions),
    LEEWAY_TEST_SUITE: suite,
    PATH: process.env.PATH,
    HOME: scratch,
    TMPDIR: scratch,
    TZ: 'UTC',
  },
});
rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
process.exitCode = status ?? 1;
