import { transform } from '@swc/core';
import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { swcOptions } from './swc-options.mjs';

/** @type {import('esbuild').Plugin} */
export const nestDecorators = {
  name: 'nest-decorators',
  setup(bundler) {
    bundler.onLoad({ filter: /apps\/(hub|agent)\/.*\.ts$/ }, async ({ path }) => {
      const { code } = await transform(await readFile(path, 'utf8'), { ...swcOptions, filename: path });
      return { contents: code, loader: 'js' };
    });
  },
};

/** @type {import('esbuild').Plugin} */
export const prebuiltLock = {
  name: 'prebuilt-lock',
  setup(bundler) {
    bundler.onLoad({ filter: /fs-native-extensions\/binding\.js$/ }, () => ({
      contents: 'const file = `./native/${process.platform}-${process.arch}.node`; module.exports = require(file);',
    }));
  },
};

/**
 * Half of zod is its messages in other languages.
 * @type {import('esbuild').Plugin}
 */
export const englishZod = {
  name: 'english-zod',
  setup(bundler) {
    bundler.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

/**
 * The protocol's modules do nothing but define their exports, which esbuild cannot tell of a zod schema.
 * @type {import('esbuild').Plugin}
 */
export const unusedSchemasDropped = {
  name: 'unused-schemas-dropped',
  setup(bundler) {
    bundler.onResolve({ filter: /^\..*\.js$/ }, ({ importer, resolveDir, path }) => {
      if (!importer.endsWith('libs/protocol/src/index.ts')) return undefined;
      return { path: resolve(resolveDir, path).replace(/\.js$/, '.ts'), sideEffects: false };
    });
  },
};

/**
 * `main.ts` hands every other verb to the whole program, so their imports are never reached.
 * @param {string[]} verbs
 * @returns {import('esbuild').Plugin}
 */
export function onlyVerbs(verbs) {
  return {
    name: 'only-verbs',
    setup(bundler) {
      bundler.onResolve({ filter: /\/verbs\/|\/(local-ranking|run-backlog)\.js$/ }, ({ path }) =>
        verbs.includes(basename(path, '.js')) ? undefined : { external: true },
      );
    },
  };
}
