import type { CommandLine } from '../conversations/conversations.js';
import { Words, wordSet } from '../conversations/words.js';

const GRAMMAR = {
  switches: wordSet(`
    -c -h -p -v --allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --background --bare --bg
    --brief --chrome --continue --dangerously-skip-permissions --desktop --disable-slash-commands
    --exclude-dynamic-system-prompt-sections --fork-session --forward-subagent-text --help --ide --include-hook-events
    --include-partial-messages --no-chrome --no-session-persistence --print --replay-user-messages --restricted
    --safe-mode --strict-mcp-config --tmux --verbose --version`),
  lists: wordSet(`
    --add-dir --allowedTools --allowed-tools --betas --disallowedTools --disallowed-tools --file --mcp-config --tools`),
};

const COMMANDS = wordSet(`
  accept-program agents attach auth auto-mode doctor gateway import install kill logs mcp plugin plugins purge respawn
  rm setup-token stop ultrareview update upgrade`);
/** With one of these, no conversation is held in this terminal. */
const ELSEWHERE = ['-h', '--help', '-v', '--version', '--bg', '--background', '--cloud', '--desktop', '--environment'];
const RESUMING = ['-c', '--continue', '-r', '--resume', '--fork-session'];
const ONCE_ONLY = ['--session-id', '-w', '--worktree', '--tmux', '--from-pr', '--teleport', '--file'];

export function claudeWords(args: readonly string[]): Words {
  return new Words(args, GRAMMAR);
}

export function parseClaudeLine(args: readonly string[]): CommandLine {
  const words = claudeWords(args);
  if (COMMANDS.has(words.verb ?? '') || words.find(...ELSEWHERE)) return { kind: 'command', options: [], onceOnly: [] };
  const [latest, named] = [words.find('-c', '--continue'), words.find('-r', '--resume')];
  const fork = words.find('--fork-session') !== undefined;
  return {
    kind: words.find('-p', '--print') ? 'script' : 'terminal',
    resume: (latest ?? named) && { text: named?.value, latest: !named, fork, anyFolder: false },
    model: words.find('--model')?.value,
    options: words.without([...RESUMING, ...ONCE_ONLY]),
    onceOnly: words.only(ONCE_ONLY),
    prompt: words.operands[0],
  };
}
