import { changing, queued } from '../scene.fixture.js';
import { FileClaims } from './file-claims.js';

function meets(one: string, other: string, folder: string | null = '/repo') {
  const claims = new FileClaims();
  claims.claim(queued('one', changing(one)));
  return claims.conflictOf(queued('other', { ...changing(other), folder })) !== null;
}

it.each([
  ['auth.ts', 'auth.ts', true],
  ['auth.ts', 'src/auth.ts', true],
  ['src/', 'src/auth.ts', true],
  ['src/', 'auth.ts', true],
  ['src', 'src/deep/auth.ts', true],
  ['src/', 'src/deep/', true],
  ['.', 'docs/a.md', true],
  ['src/**/*.ts', 'src/deep/auth.ts', true],
  ['/repo/src/auth.ts', './src/../src/Auth.ts', true],
  ['src/auth.ts', 'test/auth.ts', false],
  ['./auth.ts', 'src/auth.ts', false],
  ['auth.ts', 'oauth.ts', false],
  ['src/', 'src2/auth.ts', false],
  ['src/', 'docs/', false],
  ['/repository/a/b.ts', 'a/b.ts', false],
])('%s and %s meet: %s', (one, other, expected) => {
  expect([meets(one, other), meets(other, one)]).toEqual([expected, expected]);
});

it('finds no conflict with another folder, or with a task in its own worktree', () => {
  expect([meets('a.ts', 'a.ts', '/other'), meets('a.ts', 'a.ts', null)]).toEqual([false, false]);
});

it('takes a very deep path for its directory 32 levels down', () => {
  const under = (depth: number, name: string) => `${'a/'.repeat(depth)}${name}/${'z/'.repeat(1900)}x.ts`;
  expect(meets(under(31, 'one'), under(31, 'other'))).toBe(false);
  expect(meets(under(32, 'one'), under(32, 'other'))).toBe(true);
});
