import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellLine } from '@leeway/home/shell-line';
import { type HarnessName, outcomeSchema } from '@leeway/protocol';
import { scratchFolder } from '../../../test/support/scratch.js';
import type { HarnessSetup, Profile, RunExit, RunInterpreter } from './harness.js';
import { createHarnesses } from './harnesses.js';

export function put(file: string, content: string | object, mode?: number): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, typeof content === 'string' ? content : JSON.stringify(content), { mode });
}

/** Shell that prints each value as a line of JSON. */
export function prints(...values: unknown[]): string {
  return `printf '%s\\n' ${shellLine(values.map((value) => JSON.stringify(value)))}`;
}

/** A home with the profile `work`, and a shell script in place of the CLI. */
export function fakeCli(name: HarnessName, script: string, setup: Partial<HarnessSetup> = {}) {
  const home = scratchFolder();
  const [program, callsFile] = [join(home, 'bin', name), join(home, 'calls')];
  put(program, `#!/bin/sh\necho "$1" >> '${callsFile}'\n${script}\n`, 0o755);
  const profile: Profile = { harness: name, label: 'work', folder: join(home, `.${name}-work`) };
  put(join(profile.folder, name === 'claude' ? '.credentials.json' : 'auth.json'), {});
  const env = { PATH: process.env.PATH, HOME: home, ...setup.env };
  const harnesses = createHarnesses({ programs: { [name]: program }, deadlineMs: 120_000, ...setup, env });
  const calls = () => (existsSync(callsFile) ? readFileSync(callsFile, 'utf8').trim().split('\n') : []);
  return { home, profile, harnesses, harness: harnesses[name], calls };
}

export function interpret(interpreter: RunInterpreter, lines: (object | string)[], exit: Partial<RunExit> = {}) {
  const events = lines.flatMap((line) => interpreter.read(typeof line === 'string' ? line : JSON.stringify(line)));
  return {
    outcome: outcomeSchema.parse(interpreter.outcome({ exitCode: 0, signal: null, stderr: '', ...exit })),
    log: events.map((event) => (event.type === 'log' ? event.text : '')).join(''),
    events: events.filter(({ type }) => type !== 'log'),
  };
}
