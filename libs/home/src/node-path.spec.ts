import { mkdirSync, rmSync, symlinkSync, writeFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../test/support/scratch.js';
import { lastingNodePath } from './node-path.js';

it.each(['node', 'node@22'])("gives a path that survives an upgrade of Homebrew's %s", (formula) => {
  const prefix = scratchFolder();
  const install = (version) => {
    const keg = join(prefix, 'Cellar', formula, version);
    for (const old of ['Cellar', 'opt']) rmSync(join(prefix, old), { recursive: true, force: true });
    for (const folder of [join(keg, 'bin'), join(prefix, 'opt')]) mkdirSync(folder, { recursive: true });
    writeFileSync(join(keg, 'bin/node'), version);
    symlinkSync(keg, join(prefix, 'opt', formula));
    return join(keg, 'bin/node');
  };
  const path = lastingNodePath(install('22.1.0'));
  install('22.2.0_1');
  expect(readFileSync(path, 'utf8')).toBe('22.2.0_1');
});

it('keeps a path that has no such link', () => {
  expect(lastingNodePath('/nowhere/Cellar/node/22.1.0/bin/node')).toBe('/nowhere/Cellar/node/22.1.0/bin/node');
});
