// The bin is one CommonJS file with the quick verbs in it: as chunks of ES modules they take half as long again.
import { build } from 'esbuild';
import { readFile, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';

/** @type {string[]} */
const QUICK_VERBS = JSON.parse(await readFile('apps/cli/src/quick-verbs.json', 'utf8'));

/**
 * `main.ts` hands everything else to the whole program, so these imports are never reached.
 * @type {import('esbuild').Plugin}
 */
const onlyQuickVerbs = {
  name: 'only-quick-verbs',
  setup(bundler) {
    bundler.onResolve({ filter: /\/verbs\/|\/local-ranking\.js$/ }, ({ path }) =>
      QUICK_VERBS.includes(basename(path, '.js')) ? undefined : { external: true },
    );
  },
};

export async function buildBin() {
  await build({
    entryPoints: { leeway: 'apps/cli/src/main.ts' },
    outdir: 'dist',
    bundle: true,
    format: 'cjs',
    platform: 'node',
    // Old enough that an old Node can parse it, and be told that it is old.
    target: 'node14',
    plugins: [onlyQuickVerbs],
    logLevel: 'error',
  });
  await writeFile('dist/package.json', '{ "type": "commonjs" }\n');
}
