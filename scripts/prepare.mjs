// npm runs this before it packs, which is how `npm pack` and an install from a git URL get their build.
import { lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { npm_config_global, npm_config_global_prefix = '', _PACOTE_NO_PREPARE_: isNestedInstall } = process.env;
const isGlobal = npm_config_global === 'true';

/**
 * A global install of a git URL leaks --global into the nested install that should fetch the build tools. That
 * fetches nothing, and links the temporary clone into the prefix, where the real package is about to go.
 */
function removeStrayLink() {
  const installed = join(npm_config_global_prefix, 'lib/node_modules/leeway');
  const isLink = lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink();
  if (!isLink || !process.cwd().includes('git-clone') || realpathSync(installed) !== realpathSync('.')) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

// In that nested install, the build waits for the packing that follows.
if (!(isGlobal && isNestedInstall)) {
  if (isGlobal) removeStrayLink();
  await import('./ready.mjs');
}
