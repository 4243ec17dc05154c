import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { createHarnesses, type Harness, type Profile, type RunEvent, type RunRequest } from '@leeway/harness';
import { scratchFolder } from '../support/scratch.js';
import type { MockAccount } from './mocks/model.js';
import type { Vendors } from './mocks/vendors.js';

let accountsMade = 0;

/** A home with one signed-in profile, and the library set up on it. */
export function signedIn(
  vendors: Vendors,
  name: MockAccount['harness'],
  label = 'work',
  env: object = {},
  program?: string,
) {
  const home = scratchFolder();
  const addProfile = (label: string) => {
    const account = vendors.account(name, `dev${++accountsMade}`);
    const profile: Profile = { harness: name, label, folder: vendors.signIn(home, label, account) };
    return { account, profile };
  };
  const setup = { env: { ...vendors.env, ...env, HOME: home }, passEnv: vendors.passEnv, deadlineMs: 120_000 };
  return {
    home,
    harness: createHarnesses({ ...setup, programs: { [name]: program } })[name],
    addProfile,
    ...addProfile(label),
  };
}

/** A folder with these Claude Code settings of its own. */
export function projectWith(settings: object): string {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, '.claude'));
  writeFileSync(join(cwd, '.claude/settings.json'), JSON.stringify(settings));
  return cwd;
}

/** Runs to its own end, unless it meets the event that it is to be ended on. */
export async function run(
  harness: Harness,
  prompt: string,
  { endOn, ...wanted }: Partial<RunRequest> & { profile: Profile; endOn?: RunEvent['type'] },
) {
  const request: RunRequest = { cwd: scratchFolder(), model: null, permission: 'edit', ...wanted };
  const { program, args, env } = await harness.launch(request);
  const child = spawn(program, args, { cwd: request.cwd, env });
  const [stderr, closed] = [text(child.stderr), once(child, 'close')];
  child.stdin.end(prompt);

  const interpreter = harness.interpreter();
  const events: RunEvent[] = [];
  const lines: string[] = [];
  for await (const line of createInterface({ input: child.stdout })) {
    lines.push(line);
    const read = interpreter.read(line);
    events.push(...read);
    if (read.some(({ type }) => type === endOn)) child.kill();
  }
  const [exitCode, signal] = await closed;
  const outcome = await harness.followUp(
    request.profile,
    interpreter.outcome({ exitCode, signal, stderr: await stderr }),
  );
  const log = events.map((event) => (event.type === 'log' ? event.text : '')).join('');
  return { outcome, events, lines, log, cwd: request.cwd };
}
