import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { SANDBOX_META } from '@leeway/harness/codex/session';
import { scratchFolder } from '../../../test/support/scratch.js';
import { confine } from './confinement.js';
import { sessionOf } from './session.js';

const folder = scratchFolder();
mkdirSync(join(folder, 'src'));
symlinkSync(scratchFolder(), join(folder, 'outside'));

describe('a sandboxed lead that may edit', () => {
  const lead = { permission: 'edit', folder, sandboxed: true };

  it('delegates within its folder, at no more than its own permission', () => {
    expect(confine({ prompt: 'Fix it', cwd: 'src', permission: 'full' }, lead)).toEqual({
      prompt: 'Fix it',
      cwd: join(folder, 'src'),
      permission: 'edit',
    });
  });

  it.each([{ cwd: '..' }, { cwd: 'outside' }, { cwd: 'not-yet-made' }, { project: 'shop' }])(
    'can only have %j read',
    (place) => {
      expect(() => confine({ prompt: 'Fix it', ...place }, lead)).toThrow('may change only');
      expect(confine({ prompt: 'Read it', permission: 'read-only', ...place }, lead).permission).toBe('read-only');
    },
  );
});

it.each([
  ['a Codex thread that describes no sandbox', {}, { threadId: 't' }, undefined, 'read-only'],
  [
    'a Codex thread with a sandbox of a new form',
    {},
    { threadId: 't', [SANDBOX_META]: { kind: 'new' } },
    'full',
    'read-only',
  ],
  ['a Codex thread started by Claude Code', { CLAUDE_CODE_SESSION_ID: 's' }, { threadId: 't' }, 'full', 'read-only'],
  ['a Claude Code session', { CLAUDE_CODE_SESSION_ID: 's' }, {}, undefined, 'edit'],
  ['a Claude Code session that the owner trusts', { CLAUDE_CODE_SESSION_ID: 's' }, {}, 'full', 'full'],
])('bounds the workers of %s', (_, env, meta, permission, bound) => {
  expect(sessionOf({ env, folder, pid: 1, permission }, meta).request.permission).toBe(bound);
});
