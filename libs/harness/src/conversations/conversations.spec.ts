import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createHarnesses } from '../harnesses.js';
import { copyTranscript } from './copy.js';

const scratch = () => mkdtempSync(join(tmpdir(), 'conversations-'));
const resuming = (text, more = {}) => ({ text, latest: false, fork: false, anyFolder: false, ...more });

it.each([
  ['claude', ['--verbose', 'Fix it'], { kind: 'terminal', options: ['--verbose'], prompt: 'Fix it' }],
  [
    'claude',
    ['-c', '--model=opus', 'Go'],
    { resume: resuming(undefined, { latest: true }), model: 'opus', prompt: 'Go' },
  ],
  ['claude', ['--resume', '--fork-session'], { resume: resuming(undefined, { fork: true }), options: [] }],
  [
    'claude',
    ['-r', 'login', '--add-dir', 'a', 'b', '--', '-x'],
    { resume: resuming('login'), options: ['--add-dir', 'a', 'b'], prompt: '-x' },
  ],
  [
    'claude',
    ['-w', 'side', '--append-system-prompt', '- Be brief', '-p'],
    { kind: 'script', onceOnly: ['-w', 'side'], options: ['--append-system-prompt', '- Be brief', '-p'] },
  ],
  ['claude', ['auth', 'status'], { kind: 'command' }],
  ['claude', ['--', 'doctor'], { kind: 'terminal', prompt: 'doctor' }],
  ['codex', ['-c', 'a=1', '--search', 'Fix it'], { options: ['-c', 'a=1', '--search'], prompt: 'Fix it' }],
  [
    'codex',
    ['resume', '--last', '-m', 'gpt-6', 'Go'],
    { resume: resuming(undefined, { latest: true }), model: 'gpt-6', prompt: 'Go' },
  ],
  [
    'codex',
    ['-C', 'sub', 'fork', '--all', 'login'],
    { resume: resuming('login', { fork: true, anyFolder: true }), cwd: 'sub', options: [] },
  ],
  ['codex', ['login'], { kind: 'command' }],
])('takes apart %s %j', (harness, args, line) => {
  expect(createHarnesses({ env: {} })[harness].conversations.parse(args)).toMatchObject(line);
});

it.each([
  ['an earlier copy', 'one\n', []],
  ['a copy that went its own way, which is kept', 'one\nother\n', ['one\nother\n']],
  ['a longer copy, which is kept', 'one\ntwo\nthree\n', ['one\ntwo\nthree\n']],
])('copies a transcript over %s', async (_, there, kept) => {
  const [source, folder] = [join(scratch(), 'talk.jsonl'), scratch()];
  writeFileSync(source, 'one\ntwo\n');
  writeFileSync(join(folder, 'talk.jsonl'), there);
  await copyTranscript(source, join(folder, 'talk.jsonl'));
  expect(
    readdirSync(folder)
      .sort()
      .map((name) => readFileSync(join(folder, name), 'utf8')),
  ).toEqual(['one\ntwo\n', ...kept]);
});

it("lays Leeway's settings over those that a person gives Claude Code, and leaves their status line", async () => {
  const home = scratch();
  const { conversations } = createHarnesses({ env: { HOME: home } }).claude;
  const theirs = {
    statusLine: { type: 'command', command: 'date' },
    hooks: { Stop: [{ hooks: [{ command: 'bell' }] }] },
  };
  const verbatim = ['--settings', JSON.stringify(theirs), 'Go'];
  const { args } = await conversations.launch({
    profile: { harness: 'claude', label: 'work', folder: join(home, '.claude-work') },
    cwd: home,
    line: conversations.parse(verbatim),
    verbatim,
    registration: { command: 'node', script: 'leeway.js', serverArgs: ['mcp'] },
    scratchFolder: home,
  });
  expect(args).toEqual(['--mcp-config', expect.any(String), '--settings', expect.any(String), 'Go']);
  expect(JSON.parse(readFileSync(args[3], 'utf8'))).toMatchObject({
    statusLine: theirs.statusLine,
    hooks: { Stop: [theirs.hooks.Stop[0], { hooks: [{ asyncRewake: true }] }] },
  });
});

it.each([
  ['knows', '--allow-account-switch', ['--allow-account-switch']],
  ['is too old for', '--resume', []],
])('resumes a script on a Claude Code that %s the option for a change of account', async (_, help, expected) => {
  const home = scratch();
  const program = join(home, 'claude');
  writeFileSync(program, `#!/bin/sh\necho '  ${help}'\n`, { mode: 0o755 });
  const { conversations } = createHarnesses({ env: { HOME: home }, programs: { claude: program } }).claude;
  const { args } = await conversations.launch({
    profile: { harness: 'claude', label: 'work', folder: home },
    cwd: home,
    line: conversations.parse(['-p', '--continue', 'Go']),
    resume: { conversation: { id: 'earlier' }, fork: false },
    registration: { command: 'node', script: 'leeway.js', serverArgs: ['mcp'] },
    scratchFolder: home,
  });
  expect(args.slice(4)).toEqual(['-p', '--resume', 'earlier', ...expected, '--', 'Go']);
});
