import { resolve } from 'node:path';
import type { FileChange, Harness, Registration } from '@leeway/harness';
import { lastingNodePath } from '@leeway/home/node-path';
import { homePaths } from '@leeway/home/paths';
import { UserError } from '@leeway/home/user-error';
import type { HarnessName, Permission } from '@leeway/protocol';
import writeFileAtomic from 'write-file-atomic';
import { absolutePath } from '../folders.js';
import { localHarnesses } from '../local-harnesses.js';
import { ownFile } from '../own-command.js';
import { agrees } from '../terminal/agrees.js';
import { print, say } from '../terminal/output.js';

export interface SetupOptions {
  profile?: string;
  all?: boolean;
  permission?: Permission;
  statusline?: boolean;
  undo?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

export async function setUp(name: HarnessName, options: SetupOptions, env: NodeJS.ProcessEnv): Promise<void> {
  const harness = localHarnesses()[name];
  const folders = await profileFolders(harness, options, env);
  const registration = options.undo ? null : registrationOf(options, env);
  const plan = (): FileChange[] =>
    folders
      .flatMap((folder) => harness.setupChanges(folder, registration))
      .filter(({ before, after }) => before !== after);

  const changes = plan();
  if (changes.length === 0) {
    say(`Leeway is ${options.undo ? 'not' : 'already'} set up in ${folders.join(', ')}. Nothing to change.`);
    return;
  }
  for (const { file, entries } of changes) {
    for (const { subject, text } of entries) {
      say(`${file}: ${options.undo ? 'remove' : 'set'} ${subject}`);
      if (!options.undo) print([text.replace(/^(?=.)/gm, '  '), '']);
    }
  }
  if (options.dryRun || !(options.yes || (await agrees(process.stdin, process.stdout, 'Make these changes?')))) {
    say('Nothing was changed.');
    return;
  }
  // Planned afresh, because a running session may have written to these files while the question waited.
  for (const change of plan()) await applyChange(change);
  say(options.undo ? 'Done.' : `Done. Each new ${name} session there is a lead. Add --undo to take it out.`);
}

async function profileFolders(
  harness: Harness,
  { profile, all }: SetupOptions,
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const { name } = harness;
  const { profiles } = await harness.discover();
  const asked = profile ?? harness.folderInUse(env);
  const chosen = profiles.filter(
    ({ label, folder }) => all || label === profile || resolve(folder) === absolutePath(asked),
  );
  if (chosen.length > 0) return chosen.map(({ folder }) => resolve(folder));
  const labels = profiles.map(({ label }) => label).join(', ');
  const fix = labels ? `Give --profile one of: ${labels}.` : `Run ${name} once and sign in, then run setup again.`;
  throw new UserError(`${asked} is not a ${name} profile. ${fix}`);
}

export function registrationOf({ permission, statusline }: SetupOptions, env: NodeJS.ProcessEnv): Registration {
  return {
    command: lastingNodePath(),
    script: ownFile(),
    statusLine: statusline,
    serverArgs: permission ? ['mcp', '--permission', permission] : ['mcp'],
    leewayHome: env.LEEWAY_HOME ? homePaths(env).root : undefined,
  };
}

export async function applyChange({ file, before, after }: FileChange): Promise<void> {
  await writeFileAtomic(file, after, before === '' ? { mode: 0o600 } : {}).catch((cause: unknown) => {
    const why = (cause as Error).message;
    throw new UserError(`${file} cannot be written (${why}). Fix that and run setup again, or edit it by hand.`);
  });
}
