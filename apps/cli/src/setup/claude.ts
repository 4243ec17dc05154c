import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { JsonText } from './json-text.js';
import { type FileChange, readIfThere, type Registration } from './registration.js';

const SERVER_PATH = ['mcpServers', 'leeway'];
/** Listening starts with the session, and again after the turn that each wake starts. */
const HOOK_EVENTS = ['SessionStart', 'Stop'];
const HOOK_ARGS = ['hook', 'wake'];
const HOOK_TIMEOUT_SECONDS = 7 * 24 * 3600;

const stateSchema = z.object({ mcpServers: z.object({}).optional() });
const groupsSchema = z.array(
  z.object({ hooks: z.array(z.object({ args: z.array(z.string()).optional() })).optional() }),
);
const settingsSchema = z.object({ hooks: z.record(z.string(), groupsSchema).optional() });

/** With no registration, the changes that take Leeway out again. */
export function claudeChanges(folder: string, home: string, registration: Registration | null): FileChange[] {
  // The default profile alone keeps its state beside its folder.
  const stateFile = join(folder === join(home, '.claude') ? home : folder, '.claude.json');
  return [serverChange(stateFile, registration), hookChange(join(folder, 'settings.json'), registration)];
}

function serverChange(file: string, registration: Registration | null): FileChange {
  const before = readIfThere(file);
  const state = new JsonText(file, before, stateSchema);
  const server = registration && {
    type: 'stdio',
    command: registration.command,
    args: [registration.script, ...registration.serverArgs],
    env: registration.leewayHome ? { LEEWAY_HOME: registration.leewayHome } : {},
  };
  if (!server) state.remove(SERVER_PATH);
  else if (!isDeepStrictEqual(state.get(SERVER_PATH), server)) state.set(SERVER_PATH, server);
  return { file, subject: 'the MCP server "leeway"', entry: JSON.stringify(server), before, after: state.text };
}

function hookChange(file: string, registration: Registration | null): FileChange {
  const before = readIfThere(file);
  const settings = new JsonText(file, before, settingsSchema);
  const hook = registration && {
    type: 'command',
    command: registration.command,
    args: [registration.script, ...HOOK_ARGS, ...(registration.leewayHome ? ['--home', registration.leewayHome] : [])],
    asyncRewake: true,
    timeout: HOOK_TIMEOUT_SECONDS,
  };
  for (const event of HOOK_EVENTS) {
    const path = placeOfHook(settings, event);
    if (path && !hook) removeHook(settings, path);
    else if (path && !isDeepStrictEqual(settings.get(path), hook)) settings.set(path, hook);
    else if (!path && hook) settings.set(['hooks', event, -1], { hooks: [hook] });
  }
  const subject = `the wake hook on ${HOOK_EVENTS.join(' and ')}`;
  return { file, subject, entry: JSON.stringify(hook), before, after: settings.text };
}

/** Known by its arguments, so that it is found after Leeway or Node has moved. */
function placeOfHook(settings: JsonText, event: string): (string | number)[] | undefined {
  const groups = groupsSchema.parse(settings.get(['hooks', event]) ?? []);
  return groups.flatMap(({ hooks = [] }, group) =>
    hooks.flatMap(({ args: [script = '', ...rest] = [] }, index) => {
      const ours = script.endsWith('leeway.js') && isDeepStrictEqual(rest.slice(0, HOOK_ARGS.length), HOOK_ARGS);
      return ours ? [['hooks', event, group, 'hooks', index]] : [];
    }),
  )[0];
}

function removeHook(settings: JsonText, path: (string | number)[]): void {
  const alone = (settings.get(path.slice(0, -1)) as unknown[]).length === 1;
  settings.remove(alone ? path.slice(0, -2) : path);
}
