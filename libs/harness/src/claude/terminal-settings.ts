import { hash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { writePrivateJson } from '@leeway/home/private-file';
import { z } from 'zod';
import type { TerminalRequest } from '../conversations/conversations.js';
import { NOTE_HOOK } from '../conversations/note.js';
import { JsonText } from '../setup/json-text.js';
import { readIfThere } from '../setup/registration.js';
import { parseJson } from '../text.js';
import { hookEntry, TOOLS_RULE } from './setup.js';
import { statusLineEntry } from './status-line-setup.js';
import { HOOK_EVENTS } from './wake-hook.js';

const settingsSchema = z.looseObject({
  hooks: z.record(z.string(), z.array(z.unknown())).optional(),
  permissions: z.looseObject({ allow: z.array(z.unknown()).optional() }).optional(),
  statusLine: z.unknown().optional(),
});
type Settings = z.infer<typeof settingsSchema>;

function settingsGiven(given: string | undefined, cwd: string): Settings {
  if (given === undefined) return {};
  const text = given.trimStart().startsWith('{') ? given : readIfThere(resolve(cwd, given)) || 'missing';
  return new JsonText(`--settings ${given}`, text, settingsSchema).get([]) as Settings;
}

function hasStatusLine({ profile, cwd }: TerminalRequest): boolean {
  const files = [profile.folder, join(cwd, '.claude')].flatMap((folder) =>
    ['settings.json', 'settings.local.json'].map((name) => join(folder, name)),
  );
  return files.some((file) => parseJson(readIfThere(file).trim(), settingsSchema)?.statusLine !== undefined);
}

/**
 * Claude Code takes one `--settings`, so Leeway's are laid over any that the person gave. They go in a file, because
 * theirs may hold secrets. It is named after its content and stays, since Claude Code quotes its path as it exits.
 */
export async function writeTerminalSettings(request: TerminalRequest, given: string | undefined): Promise<string> {
  const { registration, scratchFolder, readable } = request;
  const theirs = settingsGiven(given, process.cwd());
  const hooks = { ...theirs.hooks };
  const add = (event: string, hook: object): void => void (hooks[event] = [...(hooks[event] ?? []), { hooks: [hook] }]);
  add('SessionStart', { type: 'command', command: NOTE_HOOK });
  for (const event of HOOK_EVENTS) add(event, hookEntry(registration));
  // Two slashes begin an absolute path.
  const rules = [TOOLS_RULE, ...(readable ? [`Read(/${readable}/**)`] : [])];
  const settings = {
    ...(!hasStatusLine(request) && { statusLine: statusLineEntry(registration) }),
    ...theirs,
    hooks,
    permissions: { ...theirs.permissions, allow: [...(theirs.permissions?.allow ?? []), ...rules] },
  };
  const file = join(scratchFolder, `claude-${hash('sha256', JSON.stringify(settings)).slice(0, 8)}.json`);
  await writePrivateJson(file, settings);
  return file;
}
