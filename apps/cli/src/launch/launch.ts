import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Conversation, Harness, Profile } from '@leeway/harness';
import { UserError } from '@leeway/home/user-error';
import type { HarnessName, Permission } from '@leeway/protocol';
import { localHarnesses } from '../local-harnesses.js';
import type { AccountFlags } from '../options.js';
import { registrationOf } from '../setup/set-up.js';
import { note } from '../terminal/output.js';
import { withProgress } from '../terminal/progress.js';
import { findConversation } from './find-conversation.js';
import { LaunchedLead } from './lead.js';
import { Seats } from './seats.js';
import { announce, TerminalSession } from './session.js';

export interface LaunchOptions extends AccountFlags {
  autoMove?: boolean;
  permission?: Permission;
}

async function refuseIfOpen(
  { conversations }: Harness,
  profiles: Profile[],
  lead: LaunchedLead,
  { id }: Conversation,
): Promise<void> {
  const open = await Promise.all(profiles.map((profile) => conversations.isOpen(profile, id)));
  if (open.includes(true) || !lead.claim(id)) {
    throw new UserError(
      `Conversation ${id} is open in another terminal. Close it there first, so that it does not run twice.`,
    );
  }
}

/** Runs the harness in this terminal, as a lead on the best account. Resolves to its exit status. */
export async function launch(
  name: HarnessName,
  args: string[],
  { autoMove = false, permission, ...want }: LaunchOptions,
): Promise<number> {
  const harness = localHarnesses()[name];
  const { conversations } = harness;
  const typed = conversations.parse(args);
  const here = resolve(typed.cwd ?? '.');
  const { profiles } = await harness.discover();
  const conversation =
    typed.resume && (await findConversation(harness, profiles, typed.resume, { ...typed, cwd: here }));
  const resume = conversation && { conversation, fork: typed.resume?.fork ?? false };
  const cwd = conversation && !typed.cwd && existsSync(conversation.cwd) ? conversation.cwd : here;

  const same = resume && !resume.fork ? conversation : undefined;
  const lead = new LaunchedLead(name, cwd, same?.id);
  if (same) await refuseIfOpen(harness, profiles, lead, same);
  try {
    const seats = new Seats(harness, lead);
    const folders = [...new Set([conversation?.cwd ?? cwd, cwd])];
    const seat = await withProgress('Choosing an account', () =>
      seats.take({ ...want, model: typed.model ?? want.model }, folders),
    );
    announce(seat);
    if (cwd !== here) note(`The conversation works in ${cwd}.`);

    const model = seat.model && !typed.model && typed.kind !== 'command' ? ['--model', seat.model] : [];
    const line = { ...typed, options: [...model, ...typed.options] };
    permission ??= conversations.permissionSetUp(conversation?.profile ?? seat.profile);
    const registration = registrationOf({ permission }, process.env);
    const session = new TerminalSession(seat, { harness, lead, seats, registration, autoMove });
    return await session.hold({ line, cwd, resume, verbatim: resume ? undefined : [...model, ...args] });
  } finally {
    await lead.end();
  }
}
