import { existsSync, readdirSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import type { Harness, Profile } from '@leeway/harness';
import { UserError } from '@leeway/home/user-error';
import type { Account, HarnessName } from '@leeway/protocol';
import { connect } from '../connect.js';
import { runInForeground } from '../foreground.js';
import { localAgent } from '../local-agent.js';
import { localHarnesses } from '../local-harnesses.js';
import { agrees } from '../terminal/agrees.js';
import { say } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { dotted } from '../terminal/words.js';
import { applyChange, registrationOf } from './set-up.js';

/** It is also the end of a folder's name. */
const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,59}$/u;

/** None while no hub can be asked. */
async function fleetAccounts(): Promise<Account[]> {
  try {
    return (await (await connect()).workerAccounts()).accounts;
  } catch {
    return [];
  }
}

async function share(harness: Harness, { folder }: Profile, asked: boolean | undefined): Promise<void> {
  const standard = (await harness.discover()).profiles.find(({ label }) => label === 'default');
  if (!standard || asked === false) return;
  const question = `Share the settings, skills and MCP servers of ${standard.folder}? Its sign-in is never shared.`;
  if (!asked && !(process.stdin.isTTY && (await agrees(process.stdin, process.stdout, question)))) return;
  say(`Shared ${(await harness.shareDefaultProfile(folder)).join(', ')}.`);
  if (harness.setupChanges(standard.folder, null).every(({ before, after }) => before === after)) return;
  const registration = registrationOf({ permission: harness.conversations.permissionSetUp(standard) }, process.env);
  for (const change of harness.setupChanges(folder, registration)) await applyChange(change);
}

export async function addAccount(
  name: HarnessName,
  label: string,
  signInArguments: string[],
  options: { share?: boolean },
): Promise<void> {
  if (!NAME.test(label) || label === 'default') {
    throw new UserError('Give a name of up to 60 letters, digits, dots and dashes, other than "default".');
  }
  const harness = localHarnesses()[name];
  const profile = { harness: name, label, folder: harness.folderFor(label) };
  const isNew = !existsSync(profile.folder) || readdirSync(profile.folder).length === 0;
  if (!isNew && (await harness.read(profile)).usable) {
    throw new UserError(`${profile.folder} is already signed in. Choose another name.`);
  }
  if (isNew && (await fleetAccounts()).some((other) => other.name.toLowerCase() === label.toLowerCase())) {
    throw new UserError(`Another account is called ${label}. Choose another name, or see: leeway accounts rename`);
  }

  await mkdir(profile.folder, { recursive: true, mode: 0o700 });
  try {
    // First, since the settings may say where a sign-in is kept.
    if (isNew) await share(harness, profile, options.share);
    const { program, args, env } = harness.signIn(profile.folder);
    if ((await runInForeground(program, [...args, ...signInArguments], env)) !== 0) {
      throw new UserError('The sign-in did not finish, so no account was added.');
    }
  } catch (error) {
    if (isNew) await rm(profile.folder, { recursive: true, force: true });
    throw error;
  }

  const { usable, reason, email, plan } = await withProgress('Reading the account', async () => {
    const report = await harness.read(profile);
    // An agent that is down finds the profile when it starts.
    await localAgent()
      .ask({ method: 'POST', path: '/profile-searches' })
      .catch(() => null);
    return report;
  });
  if (!usable) throw new UserError(`${profile.folder} was made, but cannot be used yet. ${reason ?? ''}`);
  const same = (await fleetAccounts()).filter((each) => each.harness === name && each.email === email);
  const earlier = same.some((each) => each.name === label) ? undefined : same[0];
  if (earlier)
    say(`That is the account ${earlier.name} again, so it adds no quota. Its new profile is ${profile.folder}.`);
  else say(`Added ${dotted(label, email, plan)}. To use it: leeway launch ${name} --account ${label}`);
}
