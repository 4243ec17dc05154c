import type { CommandLine } from '../conversations/conversations.js';
import { Words, wordSet } from '../conversations/words.js';

const GRAMMAR = {
  switches: wordSet(`
    -h -V --all --approve-for-me --cloud --dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust
    --help --include-non-interactive --last --no-alt-screen --no-daemon --oss --search --strict-config --version
    --worktree --yolo`),
  lists: wordSet('-i --image'),
};

const COMMANDS = wordSet(`
  a agents app-server apply archive cloud completion debug delete doctor exec-server features help login logout mcp
  migrate-nfs-db migrate-rollouts plugin queue remote-control review sandbox unarchive update`);
/** With one of these, no conversation is held on this machine. */
const ELSEWHERE = ['-h', '--help', '-V', '--version', '--cloud', '--remote'];
/** Leeway starts it in the right folder, and without the daemon. */
const SETTLED = ['--last', '--all', '--include-non-interactive', '-C', '--cd', '--no-daemon'];
const ONCE_ONLY = ['-i', '--image', '--worktree'];

export function parseCodexLine(args: readonly string[]): CommandLine {
  const words = new Words(args, GRAMMAR);
  const { verb = '', operands } = words;
  if (COMMANDS.has(verb) || words.find(...ELSEWHERE)) return { kind: 'command', options: [], onceOnly: [] };
  const line: CommandLine = {
    kind: verb === 'exec' || verb === 'e' ? 'script' : 'terminal',
    model: words.find('-m', '--model')?.value,
    cwd: words.find('-C', '--cd')?.value,
    options: words.without([...SETTLED, ...ONCE_ONLY]),
    onceOnly: words.only(ONCE_ONLY),
  };
  if (verb !== 'resume' && verb !== 'fork') return { ...line, prompt: operands[0] };
  const latest = words.find('--last') !== undefined;
  const [text, prompt] = latest ? [undefined, operands.at(operands.length > 2 ? 2 : 1)] : operands.slice(1);
  return { ...line, prompt, resume: { text, latest, fork: verb === 'fork', anyFolder: Boolean(words.find('--all')) } };
}
