import { createHarnesses } from '@leeway/harness';
import { type Script, scripted } from '@leeway/simulation';
import { spawnSync } from 'node:child_process';
import { Fleet } from '../support/fleet.js';

const fleet = new Fleet();
afterAll(() => fleet.stop());

describe.each(['claude', 'codex'] as const)('the simulated %s, as the real harness code reads it', (name) => {
  const home = fleet.addHome(name);
  const harness = createHarnesses({ env: home.env })[name];
  let accounts = 0;

  function newProfile() {
    const label = `${name}${++accounts}`;
    fleet.addAccount(label, { harness: name });
    return { harness: name, label, folder: home.signIn(label) };
  }

  async function run(profile, prompt: string, resume?: string) {
    const { program, args, env } = await harness.launch({
      profile,
      cwd: fleet.workFolder,
      model: null,
      permission: 'edit',
      resume,
    });
    const { status, stdout, stderr } = spawnSync(program, args, {
      env,
      cwd: fleet.workFolder,
      input: prompt,
      encoding: 'utf8',
    });
    const interpreter = harness.interpreter();
    for (const line of stdout.split('\n')) interpreter.read(line);
    return harness.followUp(profile, interpreter.outcome({ exitCode: status, signal: null, stderr }));
  }

  it('burns quota as it works', async () => {
    const profile = newProfile();
    expect(await run(profile, scripted('Do it', { burn: 40 }))).toMatchObject({
      kind: 'done',
      result: 'Simulated: Do it',
    });
    expect((await harness.read(profile)).usage?.windows).toMatchObject([
      { id: 'session', usedPercent: 40 },
      { id: 'week', usedPercent: 15 },
    ]);
  });

  it.each<[Script['end'], string]>([
    ['fail', 'failed'],
    ['slowed', 'slowed'],
  ])('ends as %s when told to', async (end, kind) => {
    expect((await run(newProfile(), scripted('Do it', { end }))).kind).toBe(kind);
  });

  it('is signed out when its account is', async () => {
    const profile = newProfile();
    fleet.vendor.change(profile.label, { fault: 'signed-out' });
    expect((await run(profile, 'Do it')).kind).toBe('signed-out');
  });

  it('meets a limit once, and resumes on another account only with its transcript', async () => {
    const [first, second] = [newProfile(), newProfile()];
    const { kind, limit, sessionId } = await run(first, scripted(`Do it on ${name}`, { end: 'limit' }));
    expect(kind).toBe('limit');
    expect(Date.parse(limit!.resetsAt!)).toBe(fleet.vendor.account(first.label).windows[0].resetsAtMs);

    expect((await run(second, 'Go on', sessionId)).kind).toBe('failed');
    expect(await harness.carryTranscript(sessionId!, first, second)).toBe(true);
    expect(await run(second, 'Go on', sessionId)).toMatchObject({
      kind: 'done',
      result: `Simulated: Do it on ${name}`,
    });
  });
});
