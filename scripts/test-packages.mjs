// Jest loads every module afresh for each spec file, and these packages have thousands. Bundled, they load sooner.
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** A package that imports one of these must be one too, or it would have a copy of its own. */
const PACKAGES = [
  '@fastify/static',
  '@nestjs/common',
  '@nestjs/core',
  '@nestjs/platform-fastify',
  '@nestjs/platform-socket.io',
  '@nestjs/swagger',
  '@nestjs/testing',
  '@nestjs/websockets',
  '@socket.io/redis-adapter',
  'bullmq',
  'fastify',
  'ioredis',
  'pino',
  'prom-client',
  'rxjs',
  'socket.io',
  'socket.io-client',
  'zod',
];

const key = createHash('sha1')
  .update(readFileSync('package-lock.json'))
  .update(readFileSync(import.meta.filename));
const FOLDER = resolve('node_modules/.cache', `test-packages-${key.digest('hex')}`);

/** @param {string} name */
const fileOf = (name) => `${name.replace('/', '-')}.mjs`;

/** For Jest's `moduleNameMapper`. */
export const bundledPackages = Object.fromEntries(PACKAGES.map((name) => [`^${name}$`, join(FOLDER, fileOf(name))]));

/**
 * A bundler cannot see what a CommonJS package exports, so Node is asked.
 * @param {string} name
 */
async function entryFor(name) {
  const names = Object.keys(await import(name)).filter((each) => /^\w+$/.test(each));
  return `export { ${names.join()} } from '${name}';`;
}

export async function bundlePackages() {
  if (existsSync(FOLDER)) return;
  const [{ build }, { UNUSED_PEERS }] = await Promise.all([import('esbuild'), import('./bundles.mjs')]);
  const draft = mkdtempSync(`${FOLDER}-`);
  for (const name of PACKAGES) writeFileSync(join(draft, fileOf(name)), await entryFor(name));
  await build({
    entryPoints: PACKAGES.map((name) => join(draft, fileOf(name))),
    outdir: join(draft, 'built'),
    outExtension: { '.js': '.mjs' },
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    keepNames: true,
    external: [...UNUSED_PEERS, 'pg', 'reflect-metadata'],
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
    banner: { js: "import{createRequire as __from}from'node:module';const require=__from(import.meta.url);" },
    logLevel: 'error',
  });
  renameSync(join(draft, 'built'), FOLDER);
  rmSync(draft, { recursive: true });
}
