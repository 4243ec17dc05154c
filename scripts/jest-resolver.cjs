// Before Node 24.9, Jest cannot require() an ES module, as Fastify's plugins do. Such callers get a CommonJS build.
const { createHash } = require('node:crypto');
const { existsSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } = require('node:fs');
const { dirname, join } = require('node:path');

/**
 * @param {string} folder
 * @returns {boolean}
 */
function holdsModules(folder) {
  const manifest = join(folder, 'package.json');
  if (existsSync(manifest)) return JSON.parse(readFileSync(manifest, 'utf8')).type === 'module';
  return folder !== dirname(folder) && holdsModules(dirname(folder));
}

/**
 * @param {string} file
 * @returns {string}
 */
function commonJsBuildOf(file) {
  const key = createHash('sha1')
    .update(`${file}:${statSync(file).mtimeMs}`)
    .digest('hex');
  const build = join(__dirname, '../node_modules/.cache/commonjs', `${key}.cjs`);
  if (existsSync(build)) return build;
  const { outputFiles } = require('esbuild').buildSync({
    entryPoints: [file],
    bundle: true,
    format: 'cjs',
    platform: 'node',
    write: false,
  });
  mkdirSync(dirname(build), { recursive: true });
  // Workers race here, so the build appears whole or not at all.
  const draft = `${build}.${process.pid}`;
  writeFileSync(draft, outputFiles.map(({ text }) => text).join(''));
  renameSync(draft, build);
  return build;
}

/** @type {import('jest-resolve').SyncResolver} */
function resolve(request, options) {
  const file = options.defaultResolver(request, options);
  const requiredByPackage = options.conditions?.includes('require') && options.basedir.includes('node_modules');
  if (!requiredByPackage || !file.includes('node_modules')) return file;
  const isModule = file.endsWith('.mjs') || (file.endsWith('.js') && holdsModules(dirname(file)));
  return isModule ? commonJsBuildOf(file) : file;
}

/**
 * Jest resolves afresh for each spec file, and a hub has six thousand imports.
 * @type {Map<string, string>}
 */
const resolvedInPackages = new Map();

/** @type {import('jest-resolve').SyncResolver} */
module.exports = (request, options) => {
  const key = [request, options.basedir, options.conditions].join('\0');
  const file = resolvedInPackages.get(key) ?? resolve(request, options);
  if (file.includes('node_modules')) resolvedInPackages.set(key, file);
  return file;
};
