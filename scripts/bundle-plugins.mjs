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
    // Splitting moves Nest's files into a chunk that runs ahead of the index file that loads this for them.
    bundler.onLoad({ filter: /@nestjs\/common\/decorators\/.*\.js$/ }, async ({ path }) => ({
      contents: `import 'reflect-metadata';${await readFile(path, 'utf8')}`,
    }));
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
 * These index files name many modules that do nothing but define their exports, which esbuild cannot tell.
 * @type {import('esbuild').Plugin}
 */
export const unusedModulesDropped = {
  name: 'unused-modules-dropped',
  setup(bundler) {
    const isIndex = /(libs\/protocol\/src\/index\.ts|@nestjs\/(common|core)\/.*(index|internal)\.js)$/;
    bundler.onResolve({ filter: /^\..*\.js$/ }, ({ importer, resolveDir, path }) => {
      if (!isIndex.test(importer)) return undefined;
      const file = resolve(resolveDir, path);
      return { path: importer.endsWith('.ts') ? file.replace(/\.js$/, '.ts') : file, sideEffects: false };
    });
  },
};

/**
 * Leaves out what only an application that serves HTTP can use.
 * @type {import('esbuild').Plugin}
 */
export const standaloneNest = {
  name: 'standalone-nest',
  setup(bundler) {
    bundler.onLoad({ filter: /@nestjs\/core\/nest-application\.js$/ }, () => ({
      contents: 'export class NestApplication {}',
    }));
    // Nest's console logger names these two, and naming either makes Node load the whole of its fetch.
    bundler.onLoad({ filter: /@nestjs\/common\/.*\/redact\.util\.js$/ }, async ({ path }) => ({
      contents: `class Headers {} class FormData {} ${await readFile(path, 'utf8')}`,
    }));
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
      bundler.onResolve({ filter: /\/verbs\/|\/local-ranking\.js$/ }, ({ path }) =>
        verbs.includes(basename(path, '.js')) ? undefined : { external: true },
      );
    },
  };
}
