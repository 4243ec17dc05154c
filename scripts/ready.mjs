// Installs and builds whatever is missing or out of date. It runs before any package exists, so it uses only Node.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';

const BUILD_INPUTS = ['apps', 'libs', 'prisma', 'scripts'];
const NOT_BUILD_INPUT = /generated|\.(spec|fixture)\.ts$/;

/** @param {string} folder */
const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

/**
 * @param {string} sentence
 * @returns {never}
 */
function refuse(sentence) {
  console.error(sentence);
  process.exit(1);
}

/** @returns {boolean} */
function isInstalled() {
  return Object.entries(manifestOf('.').devDependencies).every(([name, version]) => {
    const folder = join('node_modules', name);
    return existsSync(folder) && manifestOf(folder).version === version;
  });
}

/** @returns {boolean} */
function isBuilt() {
  const builtAtMs = statSync('dist/.built', { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return BUILD_INPUTS.flatMap((root) => readdirSync(root, { recursive: true }).map((path) => join(root, String(path))))
    .concat('package.json')
    .every((path) => NOT_BUILD_INPUT.test(path) || statSync(path).mtimeMs < builtAtMs);
}

const oldestNode = manifestOf('.').engines.node.replace('>=', '');
if (process.versions.node.localeCompare(oldestNode, 'en', { numeric: true }) < 0) {
  refuse(
    `Leeway needs Node ${oldestNode} or newer and this is ${process.version}: install one from https://nodejs.org.`,
  );
}
if (!isInstalled()) {
  console.error('Installing packages. This happens once, and can take a few minutes.');
  // A global install of a git URL must not leak its own flags into this nested one.
  delete process.env.npm_config_allow_scripts;
  const here = ['--global=false', `--prefix=${process.cwd()}`];
  const quietly = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];
  const install = ['ci', ...here, '--include=dev', '--ignore-scripts', ...quietly];
  const { status, error } = spawnSync('npm', install, { stdio: ['ignore', 2, 2] });
  if (status !== 0) refuse(`The packages were not installed: ${error?.message ?? 'npm says why above'}.`);
}
if (!isBuilt()) {
  console.error('Building Leeway.');
  await import('./build.mjs');
}
