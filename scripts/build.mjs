// Builds `dist`: one self-contained bundle, so that an install needs no other package.
import { execFileSync } from 'node:child_process';
import { cp, rm, writeFile } from 'node:fs/promises';
import { buildBundles } from './bundles.mjs';
import { buildConsole } from './console-page.mjs';
import { emptyDatabase } from './empty-database.mjs';
import { licencesOf } from './licences.mjs';
import { writeSbom } from './sbom.mjs';

const LOCK_PLATFORMS = ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64'];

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
const bundles = await buildBundles();
const consoleFiles = await buildConsole();
await copyAssets();
const bundledFiles = [...bundles.flatMap(({ inputs }) => Object.keys(inputs)), ...consoleFiles];
await writeFile('dist/licences.txt', await licencesOf(bundledFiles));
await writeSbom(bundles, consoleFiles, 'dist/sbom.cdx.json');
await writeFile('dist/.built', '');
