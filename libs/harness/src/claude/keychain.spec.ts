import { keychainTrouble } from './keychain.js';

const NOT_FOUND = 44;
const holding = (item) => (verb, _, name) => (verb === 'show-keychain-info' || name === item ? 0 : NOT_FOUND);

it('names a locked Keychain', () => {
  expect(keychainTrouble('/Users/dev/.claude-work', () => 36)).toContain('security unlock-keychain');
});

it('names a sign-in that was made with a trailing slash', () => {
  const keychain = holding('Claude Code-credentials-930ebc13');
  expect(keychainTrouble('/Users/dev/.claude-work', keychain)).toContain('CLAUDE_CONFIG_DIR=/Users/dev/.claude-work/,');
  expect(keychainTrouble('/Users/dev/.claude-home', keychain)).toBeNull();
});
