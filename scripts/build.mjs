// Builds `dist`: one self-contained bundle, so that an install needs no other package.
import { transform } from '@swc/core';
import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { cp, readFile, rm, writeFile } from 'node:fs/promises';
import { build as buildPage } from 'vite';
import { emptyDatabase } from './empty-database.mjs';
import { licencesOf } from './licences.mjs';
import { buildBin } from './build-bin.mjs';
import { swcOptions } from './swc-options.mjs';

const ENTRY_POINTS = {
  program: 'apps/cli/src/program.ts',
  simulator: 'apps/simulator/src/main.ts',
  'endpoint-task': 'apps/agent/src/runners/endpoint-task.ts',
};

/** Optional peers that the bundled packages ask for and Leeway never uses. */
const UNUSED_PEERS = [
  '@fastify/multipart',
  '@fastify/view',
  '@nestjs/microservices',
  '@nestjs/platform-express',
  'class-transformer',
  'class-validator',
  'pg-native',
  'swagger-ui-dist',
];

const LOCK_PLATFORMS = ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64'];

/** @type {import('esbuild').Plugin} */
const nestDecorators = {
  name: 'nest-decorators',
  setup(bundler) {
    bundler.onLoad({ filter: /apps\/(hub|agent)\/.*\.ts$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path, 'utf8'), { ...swcOptions, filename: path });
      return { contents: code, loader: 'js' };
    });
    // Splitting moves Nest's files into a chunk that runs ahead of the index file that loads this for them.
    bundler.onLoad({ filter: /@nestjs\/common\/decorators\/.*\.js$/ }, async ({ path }) => ({
      contents: `import 'reflect-metadata';${await readFile(path, 'utf8')}`,
    }));
  },
};

/** @type {import('esbuild').Plugin} */
const prebuiltLock = {
  name: 'prebuilt-lock',
  setup(bundler) {
    bundler.onLoad({ filter: /fs-native-extensions\/binding\.js$/ }, () => ({
      contents: 'const file = `./native/${process.platform}-${process.arch}.node`; module.exports = require(file);',
    }));
  },
};

function generatePrismaClient() {
  // Prisma downloads its schema engine, which generating never runs, unless this names an existing file.
  const env = { PATH: process.env.PATH, CHECKPOINT_DISABLE: '1', PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
  execFileSync(process.execPath, ['node_modules/prisma/build/index.js', 'generate', '--schema=prisma/schema'], {
    stdio: 'pipe',
    env: { ...env, HOME: 'node_modules/.cache' },
  });
}

async function copyAssets() {
  await cp('prisma/migrations', 'dist/migrations', { recursive: true });
  await cp(await emptyDatabase(), 'dist/empty-database.tgz');
  for (const file of ['pglite.wasm', 'pglite.data', 'initdb.wasm']) {
    await cp(`node_modules/@electric-sql/pglite/dist/${file}`, `dist/${file}`);
  }
  for (const platform of LOCK_PLATFORMS) {
    const prebuilt = `node_modules/fs-native-extensions/prebuilds/${platform}/fs-native-extensions.node`;
    await cp(prebuilt, `dist/native/${platform}.node`);
  }
}

generatePrismaClient();
await rm('dist', { recursive: true, force: true });
const { metafile } = await build({
  metafile: true,
  entryPoints: ENTRY_POINTS,
  outdir: 'dist',
  outExtension: { '.js': '.mjs' },
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  keepNames: true,
  define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
  external: UNUSED_PEERS,
  // Its default build hides its own imports from a bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  plugins: [nestDecorators, prebuiltLock],
  banner: {
    js: "import{createRequire as __require_from}from'node:module';const require=__require_from(import.meta.url);",
  },
  logLevel: 'error',
});
await buildBin();
await buildPage({ root: 'apps/console' });
await copyAssets();
await writeFile('dist/licences.txt', await licencesOf(Object.keys(metafile.inputs)));
await writeFile('dist/.built', '');
