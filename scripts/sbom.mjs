// The packages inside the bundles are in no lockfile of the installed package, so an audit needs this list of them.
import { execFileSync } from 'node:child_process';
import { rm, writeFile } from 'node:fs/promises';

const CYCLONEDX = 'node_modules/@cyclonedx/cyclonedx-esbuild/bin/cyclonedx-esbuild-cli.js';

/**
 * Writes a CycloneDX SBOM of what the bundles really hold.
 * @param {import('esbuild').Metafile[]} bundles
 * @param {string[]} consoleFiles
 * @param {string} file
 */
export async function writeSbom(bundles, consoleFiles, file) {
  const consolePage = { inputs: Object.fromEntries(consoleFiles.map((path) => [path, { bytesInOutput: 1 }])) };
  const metafile = `${file}.meta`;
  const everything = {
    inputs: Object.fromEntries(bundles.flatMap(({ inputs }) => Object.entries(inputs))),
    outputs: { ...Object.fromEntries(bundles.flatMap(({ outputs }) => Object.entries(outputs))), consolePage },
  };
  await writeFile(metafile, JSON.stringify(everything));
  const options = ['--output-reproducible', '--no-validate', '--output-file', file];
  execFileSync(process.execPath, [CYCLONEDX, ...options, metafile], { stdio: 'pipe' });
  await rm(metafile);
}
