import { z } from 'zod';
import { harmlessLine } from '../setup/harmless.js';
import type { JsonText } from '../setup/json-text.js';
import type { Registration } from '../setup/registration.js';

const PATH = ['statusLine'];
/** Tasks end while a session is idle. */
const REFRESH_SECONDS = 15;
const OURS = /leeway\.js'? statusline( |$)/;
/** The owner's own command, word for word on lines of its own, so that it runs and can be given back as it was. */
const AROUND_THEIRS = [
  'given=$(cat); printf \'%s\\n\' "$(printf %s "$given" | (\n',
  '\n))"; printf %s "$given" | ',
] as const;

const entrySchema = z.looseObject({ command: z.string() });

export function statusLineEntry(registration: Registration): {
  type: string;
  command: string;
  refreshInterval: number;
} {
  return { type: 'command', command: harmlessLine(registration, ['statusline']), refreshInterval: REFRESH_SECONDS };
}

function theirCommandIn(command: string): string | undefined {
  if (!OURS.test(command)) return command;
  const [before, after] = AROUND_THEIRS;
  return command.startsWith(before) ? command.slice(before.length, command.lastIndexOf(after)) : undefined;
}

/** Gives the entry that it set, if any. A status line that is not Leeway's is touched only on request, and is kept. */
export function setStatusLine(settings: JsonText, registration: Registration | null): object | undefined {
  const present = entrySchema.safeParse(settings.get(PATH)).data;
  const isOurs = present !== undefined && OURS.test(present.command);
  const theirs = present && theirCommandIn(present.command);
  const isWanted = registration && (registration.statusLine ?? (isOurs || settings.get(PATH) === undefined));
  if (!isWanted) {
    if (isOurs && theirs !== undefined) settings.set([...PATH, 'command'], theirs);
    else if (isOurs) settings.remove(PATH);
    return undefined;
  }
  const ours = statusLineEntry(registration);
  const command = theirs === undefined ? ours.command : AROUND_THEIRS[0] + theirs + AROUND_THEIRS[1] + ours.command;
  if (!present) settings.set(PATH, ours);
  else if (present.command !== command) settings.set([...PATH, 'command'], command);
  return settings.get(PATH) as object;
}
