import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchFolder } from '../support/scratch.js';
import { startVendors, type Vendors } from './mocks/vendors.js';
import { run, signedIn } from './real-cli.fixture.js';

const OLDEST_CLAUDE = resolve(`test/harness/node_modules/oldest-claude-${process.arch}/claude`);

let vendors: Vendors;
beforeAll(async () => (vendors = await startVendors()));
afterAll(() => vendors.stop());

/** As a version manager's is. */
function talkativeWrapper(program: string): string {
  const wrapper = join(scratchFolder(), program);
  writeFileSync(wrapper, `#!/bin/sh\necho 'Now using node v22.1.0'\nexec ${program} "$@"\n`, { mode: 0o755 });
  return wrapper;
}

describe.each([
  ['the oldest claude', 'claude', () => OLDEST_CLAUDE, '2.1.309'],
  ['claude behind a wrapper that prints a line first', 'claude', () => talkativeWrapper('claude'), '2.1.358'],
  ['codex behind a wrapper that prints a line first', 'codex', () => talkativeWrapper('codex'), '0.177.3'],
] as const)('%s', (title, name, program, version) => {
  it('is read', async () => {
    const { harness, profile } = signedIn(vendors, name, 'work', {}, program());

    const { usable, reason, usage } = await harness.read(profile);

    expect(await harness.version()).toBe(version);
    expect([usable, reason, usage?.windows.map(({ usedPercent }) => usedPercent)]).toEqual([
      true,
      undefined,
      [5, 10, 3],
    ]);
    expect(await harness.probe(profile, undefined)).toMatchObject({ kind: 'done' });
  });

  it('runs to a limit, and goes on in the same session on another account', async () => {
    const { harness, profile, addProfile } = signedIn(vendors, name, 'work', {}, program());
    const [next, cwd] = [addProfile('next'), scratchFolder()];
    vendors.model.script(title, { shell: 'echo step-one' }, { fail: 'usage-limit' }, { say: 'Finished.' });

    const first = (await run(harness, title, { profile, cwd })).outcome;
    await harness.carryTranscript(first.sessionId!, profile, next.profile);
    const second = (await run(harness, 'Go on.', { profile: next.profile, cwd, resume: first.sessionId })).outcome;

    expect(first).toMatchObject({ kind: 'limit', limit: { resetsAt: expect.any(String) } });
    expect(second).toMatchObject({ kind: 'done', result: 'Finished.' });
    expect(vendors.model.requests.at(-1)).toMatchObject({
      account: next.account,
      body: expect.stringContaining('step-one'),
    });
  });
});

it('has the oldest claude wait for a command in the background', async () => {
  const { harness, profile } = signedIn(vendors, 'claude', 'work', {}, OLDEST_CLAUDE);
  // Older versions kill it after five seconds.
  const build = { tool: 'Bash', input: { command: 'echo; sleep 7', run_in_background: true } };
  vendors.model.script('background', build, { say: 'Soon.' }, { say: 'Built.' });

  const { outcome } = await run(harness, 'background', { profile, allowedTools: ['Bash'], endOn: 'finished' });

  expect(await harness.version()).toBe(harness.oldestVersion);
  expect(outcome).toMatchObject({ kind: 'done', result: 'Built.' });
});
