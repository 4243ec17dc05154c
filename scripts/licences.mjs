import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
/** Notices that a package's own files leave out, each in a file named after the package. */
const MISSING_NOTICES = 'scripts/notices';

/**
 * The licence of every package that these bundled files come from.
 * @param {string[]} bundledFiles
 * @returns {Promise<string>}
 */
export async function licencesOf(bundledFiles) {
  const folders = new Set(bundledFiles.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const notices = await Promise.all([...folders].map(noticeOf));
  return [...new Set(notices)].sort().join(`\n${'-'.repeat(80)}\n\n`);
}

/**
 * @param {string} folder
 * @returns {Promise<string>}
 */
async function noticeOf(folder) {
  const { name, version, license } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  const files = (await readdir(folder))
    .filter((file) => /^(licen[cs]e|notice|copying)\b/i.test(file))
    .map((file) => join(folder, file))
    .concat([join(MISSING_NOTICES, `${name.replace('/', '+')}.txt`)].filter((file) => existsSync(file)));
  const texts = await Promise.all(files.map((file) => readFile(file, 'utf8')));
  return [`${name} ${version} (${license})\n`, ...texts].join('\n');
}
