import { relative, resolve } from 'node:path';
import { build } from 'vite';

const ROOT = 'apps/console';

/**
 * Builds the console.
 * @returns {Promise<string[]>} Every file that went into it, its font included.
 */
export async function buildConsole() {
  const { output } = /** @type {import('vite').Rolldown.RolldownOutput} */ (await build({ root: ROOT }));
  return output
    .flatMap((file) => (file.type === 'chunk' ? file.moduleIds : file.originalFileNames))
    .filter((id) => !id.startsWith('\0'))
    .map((id) => relative('.', resolve(ROOT, id.replace(/\?.*/, ''))));
}
