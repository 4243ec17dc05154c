// Builds each release from this repository's history, with its own locked packages. Once: the result is kept.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { builtRelease, RELEASE_COMMITS } from './releases.js';

for (const [version, commit] of Object.entries(RELEASE_COMMITS)) {
  const kept = builtRelease(version);
  if (existsSync(kept)) continue;
  console.error(`Building release ${version} from ${commit}. A shallow clone needs git fetch --unshallow first.`);
  const source = mkdtempSync(join(tmpdir(), 'leeway-release-'));
  try {
    execFileSync('git', ['archive', '--output', join(source, 'source.tar'), commit], { stdio: 'inherit' });
    execFileSync('tar', ['-xf', 'source.tar'], { cwd: source });
    execFileSync(process.execPath, ['scripts/ready.mjs'], { cwd: source, stdio: 'inherit' });
    for (const name of ['dist', 'package.json']) {
      cpSync(join(source, name), join(`${kept}.partial`, name), { recursive: true });
    }
    renameSync(`${kept}.partial`, kept);
  } finally {
    rmSync(source, { recursive: true, force: true });
  }
}
