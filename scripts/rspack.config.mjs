import { resolve } from 'node:path';

/**
 * What `nest build` changes of its defaults.
 * @param {import('@rspack/core').Configuration} defaults
 * @returns {import('@rspack/core').Configuration}
 */
export default (defaults) => ({
  // `dist` is the package.
  output: { ...defaults.output, path: resolve('build') },
  // Decorator metadata names types as if they might be values. TypeScript checks the real imports.
  module: { ...defaults.module, parser: { javascript: { exportsPresence: false } } },
});
