import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { eventually } from '../../../../test/support/eventually.js';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { fakeCli, prints, put } from '../fake-cli.fixture.js';
import { readAllProfiles } from '../harnesses.js';
import { CliProcess } from './cli-process.js';

const shell = (script: string, cwd = '/') =>
  new CliProcess(
    { program: '/bin/sh', args: ['-c', script], env: { PATH: process.env.PATH! } },
    cwd,
    new AbortController().signal,
  );

describe('stopping a CLI', () => {
  it('closes its stdin and lets it finish saving', async () => {
    const folder = scratchFolder();

    await shell('cat; sleep 0.2; touch saved', folder).stop(120_000);

    expect(existsSync(join(folder, 'saved'))).toBe(true);
  });

  it('ends one that ignores both that and SIGTERM', async () => {
    const cli = shell('trap "" TERM; echo $$; sleep 150');
    const pid = await cli.receive(z.number());

    await cli.stop(20);

    await eventually(() => expect(() => process.kill(pid, 0)).toThrow());
  });
});

describe.each([
  ['claude', 'Claude Code'],
  ['codex', 'Codex'],
] as const)('%s', (name, title) => {
  it.each([
    ['hangs', 'exec sleep 150', { deadlineMs: 100 }, `${title} did not answer within 0s.`],
    [
      'crashes',
      'echo "Error: no disk" >&2; exit 3',
      {},
      `${title} exited with code 3 without an answer: Error: no disk`,
    ],
    ['floods', 'head -c 40000000 /dev/zero', {}, `${title} printed too much to be an answer.`],
    [
      'is missing',
      '',
      { programs: { [name]: '/nowhere' } },
      '/nowhere was not found or cannot be run. Install it: npm',
    ],
    ['is under a file', '', { programs: { [name]: '/bin/sh/x' } }, '/bin/sh/x could not be started: spawn ENOTDIR'],
  ])('gives a plain reason when it %s', async (_, script, setup, reason) => {
    const { harness, profile } = fakeCli(name, script, setup);

    expect(await harness.read(profile)).toMatchObject({ usable: false, reason: expect.stringContaining(reason) });
  });

  it('reads one profile one read at a time', async () => {
    const { harness, profile, home } = fakeCli(name, 'mkdir busy || touch ~/overlap; sleep 0.1; rmdir busy');

    await Promise.all([harness.read(profile), harness.read(profile), harness.read(profile)]);

    expect(existsSync(join(home, 'overlap'))).toBe(false);
  });

  it('gives up on a question at its deadline', async () => {
    const { harness, profile } = fakeCli(name, 'exec sleep 150', { deadlineMs: 20 });

    const answer = await harness.ask(profile, { instructions: '', text: '', deadlineMs: 50 });

    expect(answer).toEqual({ ok: false, reason: `${title} did not answer within 0s.` });
  });

  it('knows whether it is installed, and its version', async () => {
    const present = fakeCli(name, 'echo "some-cli 1.22.3 (beta)"').harness;
    const absent = fakeCli(name, '', { programs: {}, env: { PATH: scratchFolder() } }).harness;

    expect([await present.installed(), await present.version()]).toEqual([true, '1.22.3']);
    expect([await absent.installed(), await absent.version()]).toEqual([false, null]);
  });
});

it('lets one broken profile disturb no other', async () => {
  const script = `case $CLAUDE_CONFIG_DIR in *broken) exit 9;; esac; ${prints({ loggedIn: false })}`;
  const { harnesses, home } = fakeCli('claude', script);
  put(join(home, '.claude-broken/.claude.json'), {});

  expect((await readAllProfiles(harnesses)).accounts).toMatchObject([
    { label: 'broken', reason: expect.stringContaining('code 9') },
    { label: 'work', signedOut: true },
  ]);
});

it('winds down a read when Leeway stops', async () => {
  const stopping = new AbortController();
  const { harness, profile, calls } = fakeCli('codex', 'cat > /dev/null', {
    signal: stopping.signal,
    deadlineMs: 600_000,
  });
  const read = harness.read(profile);
  await eventually(() => expect(calls()).toEqual(['app-server']));

  stopping.abort();

  expect(await read).toMatchObject({ usable: false });
});
