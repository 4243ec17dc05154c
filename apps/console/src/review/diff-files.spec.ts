import { execFileSync } from 'node:child_process';
import { chmodSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { diffFiles } from './diff-files.js';

const folder = scratchFolder();
const at = (name) => join(folder, name);
const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.test', ...args], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: '1' },
    encoding: 'utf8',
  });
const TEN = Array.from({ length: 10 }, (_, index) => `line ${index + 1}\n`).join('');
let patch: string;

beforeAll(() => {
  git('init', '-q');
  const before = { 'edited.ts': TEN, 'gone.sql': '-- a comment\n', 'old name.md': 'kept\n', 'run.sh': 'true\n' };
  for (const [name, text] of Object.entries(before)) writeFileSync(at(name), text);
  git('add', '.');
  git('commit', '-qm', 'base');
  writeFileSync(at('edited.ts'), TEN.replace('line 10\n', 'diff --git a/x b/x'));
  writeFileSync(at('café.png'), Buffer.from([0, 1, 2]));
  rmSync(at('gone.sql'));
  renameSync(at('old name.md'), at('new name.md'));
  chmodSync(at('run.sh'), 0o755);
  git('add', '.');
  patch = git('diff', '--cached', '--binary');
});

it("reads each kind of change in git's own patch", () => {
  const files = diffFiles(patch, false);
  expect(files.map(({ path, notes, added, removed }) => [path, notes.join(', '), added, removed])).toEqual([
    ['café.png', 'New, Binary', 0, 0],
    ['edited.ts', '', 1, 1],
    ['gone.sql', 'Deleted', 0, 1],
    ['new name.md', 'Renamed from old name.md', 0, 0],
    ['run.sh', 'Mode 100644 to 100755', 0, 0],
  ]);
  expect(files[1].lines.slice(3)).toEqual([
    { kind: 'same', before: 9, after: 9, text: 'line 9' },
    { kind: 'removed', before: 10, text: 'line 10' },
    { kind: 'added', after: 10, text: 'diff --git a/x b/x' },
    { kind: 'note', text: 'No newline at end of file' },
  ]);
});

it('shows the whole files of a patch that was cut short', () => {
  expect(diffFiles(patch.slice(0, patch.indexOf('line 9')), true).map(({ path }) => path)).toEqual(['café.png']);
});
