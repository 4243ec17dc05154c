// The bin, and the builds that it chooses from: each quick verb alone, the agent alone, and every verb in chunks.
import { build } from 'esbuild';
import { readFile, writeFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { englishZod, nestDecorators, onlyVerbs, prebuiltLock, unusedSchemasDropped } from './bundle-plugins.mjs';

/** @type {string[]} */
const QUICK_VERBS = JSON.parse(await readFile('apps/cli/src/quick-verbs.json', 'utf8'));

/** Optional peers that the bundled packages ask for and Leeway never uses. */
export const UNUSED_PEERS = [
  '@fastify/multipart',
  '@fastify/view',
  '@nestjs/microservices',
  '@nestjs/platform-express',
  'class-transformer',
  'class-validator',
  'pg-native',
  'swagger-ui-dist',
];

/** @satisfies {import('esbuild').BuildOptions} */
const EVERY_BUNDLE = {
  metafile: true,
  outdir: 'dist',
  bundle: true,
  platform: 'node',
  target: 'node20',
  // V8 keeps a script's text in memory. Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'none',
  lineLimit: 400,
  // jsonc-parser's default build hides its own imports from a bundler, and that of rxjs cannot be trimmed.
  alias: {
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
    rxjs: './node_modules/rxjs/dist/esm/index.js',
    'rxjs/operators': './node_modules/rxjs/dist/esm/operators/index.js',
  },
  logLevel: 'error',
};

const PLUGINS = [nestDecorators, prebuiltLock, englishZod, unusedSchemasDropped];

/** Old enough that an old Node can parse it, and be told that it is old. */
const buildBin = () =>
  build({ ...EVERY_BUNDLE, entryPoints: { leeway: 'apps/cli/src/main.ts' }, format: 'cjs', target: 'node14' });

/**
 * One script that the bin runs: as chunks of ES modules, a quick verb takes half as long again.
 * @param {string} verb
 */
async function buildQuick(verb) {
  const entry = verb === 'statusline' ? 'status-line/program.ts' : 'program.ts';
  const built = await build({
    ...EVERY_BUNDLE,
    entryPoints: { [`quick/${verb}`]: `apps/cli/src/${entry}` },
    format: 'cjs',
    supported: { 'dynamic-import': false },
    banner: { js: '(function (module, require) {"use strict";' },
    footer: { js: '})' },
    plugins: [onlyVerbs([verb])],
  });
  refuseZodIn(built.metafile);
  await escapeWideCharacters(`dist/quick/${verb}.js`);
  await precompile(`dist/quick/${verb}.js`);
  return built;
}

/**
 * Saves V8's bytecode for every function of a script, beside it.
 * @param {string} file
 */
async function precompile(file) {
  const source = await readFile(file, 'utf8');
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  // V8 takes a cache only under the flags that it was saved with.
  setFlagsFromString('--lazy');
  await writeFile(`${file}.cache`, script.createCachedData());
}

/** Chunks shared with the hub would bring in whatever the hub uses of each library. */
const buildAgent = () =>
  build({
    ...EVERY_BUNDLE,
    entryPoints: { agent: 'apps/cli/src/program.ts' },
    format: 'cjs',
    external: [...UNUSED_PEERS, 'file-type'],
    plugins: [onlyVerbs(['agent']), ...PLUGINS],
  });

/** Alone, since it starts for every simulated reading and task, and chunks load slowly. */
const buildSimulator = () =>
  build({
    ...EVERY_BUNDLE,
    entryPoints: { simulator: 'apps/simulator/src/main.ts' },
    outExtension: { '.js': '.mjs' },
    format: 'esm',
  });

const buildWhole = () =>
  build({
    ...EVERY_BUNDLE,
    entryPoints: {
      program: 'apps/cli/src/program.ts',
      'endpoint-task': 'apps/agent/src/runners/endpoint-task.ts',
    },
    outExtension: { '.js': '.mjs' },
    splitting: true,
    // Splitting may run a chunk of Nest's decorators ahead of the file that loads this for them.
    inject: ['reflect-metadata'],
    format: 'esm',
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
    external: UNUSED_PEERS,
    plugins: PLUGINS,
    banner: {
      js: "import{createRequire as __require_from}from'node:module';const require=__require_from(import.meta.url);",
    },
  });

/**
 * esbuild leaves them in regular expressions, and one is enough for V8 to keep the script at two bytes a character.
 * Without them, the bin also has no UTF-8 to decode.
 * @param {string} file
 */
async function escapeWideCharacters(file) {
  const escaped = (/** @type {string} */ wide) => `\\u${wide.charCodeAt(0).toString(16).padStart(4, '0')}`;
  await writeFile(file, (await readFile(file, 'utf8')).replace(/[\u0080-\uffff]/g, escaped));
}

/**
 * One careless import of an index file brings it in, and makes every quick verb start far later.
 * @param {import('esbuild').Metafile} quick
 */
function refuseZodIn({ inputs }) {
  const importers = Object.keys(inputs).filter((file) =>
    inputs[file]?.imports.some(({ original }) => original === 'zod'),
  );
  if (importers.length > 0)
    throw new Error(`The quick verbs must not load zod, and do through ${importers.join(', ')}.`);
}

/** @returns {Promise<import('esbuild').Metafile[]>} What went into each bundle. */
export async function buildBundles() {
  const built = await Promise.all([
    ...QUICK_VERBS.map(buildQuick),
    buildBin(),
    buildAgent(),
    buildSimulator(),
    buildWhole(),
  ]);
  await escapeWideCharacters('dist/agent.js');
  await writeFile('dist/package.json', '{ "type": "commonjs" }\n');
  return built.map(({ metafile }) => metafile);
}
