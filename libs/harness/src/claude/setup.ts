import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { harmlessLine } from '../setup/harmless.js';
import { JsonText } from '../setup/json-text.js';
import { type FileChange, readIfThere, type Registration } from '../setup/registration.js';
import { possibleStateFiles, stateFileOf } from './claude-vendor.js';
import { setStatusLine } from './status-line-setup.js';
import { HOOK_EVENTS, REWAKE_STATUS } from './wake-hook.js';

const SERVER_PATH = ['mcpServers', 'leeway'];
const ALLOW_PATH = ['permissions', 'allow'];
export const TOOLS_RULE = 'mcp__leeway';
const HOOK_TIMEOUT_SECONDS = 7 * 24 * 3600;
/** Matches wherever Leeway and Node were when it was written, as a shell line or as 0.1.0's list of arguments. */
const OUR_HOOK = /leeway\.js'? hook wake( |$)/;

const stateSchema = z.object({ mcpServers: z.object({}).optional() });
const hookSchema = z.object({ command: z.string().optional(), args: z.array(z.string()).optional() });
const groupsSchema = z.array(z.object({ hooks: z.array(hookSchema).optional() }));
const settingsSchema = z.object({
  hooks: z.record(z.string(), groupsSchema).optional(),
  permissions: z.object({ allow: z.array(z.unknown()).optional() }).optional(),
});

export function serverEntry({ command, script, serverArgs, leewayHome }: Registration): object {
  return { type: 'stdio', command, args: [script, ...serverArgs], env: leewayHome ? { LEEWAY_HOME: leewayHome } : {} };
}

export function hookEntry(registration: Registration): object {
  const command = harmlessLine(registration, ['hook', 'wake'], '--session-pid $PPID >&2', REWAKE_STATUS);
  return { type: 'command', command, asyncRewake: true, timeout: HOOK_TIMEOUT_SECONDS };
}

export function claudeChanges(folder: string, home: string, registration: Registration | null): FileChange[] {
  // An owner who sets CLAUDE_CONFIG_DIR=~/.claude in only some terminals has a state file for each way.
  const stateFiles = new Set([stateFileOf(folder, home), ...possibleStateFiles(folder, home).filter(existsSync)]);
  return [
    ...[...stateFiles].map((file) => stateChange(file, registration)),
    settingsChange(join(folder, 'settings.json'), registration),
  ];
}

function stateChange(file: string, registration: Registration | null): FileChange {
  const before = readIfThere(file);
  const state = new JsonText(file, before, stateSchema);
  const server = registration && serverEntry(registration);
  if (!server) state.remove(SERVER_PATH);
  else if (!isDeepStrictEqual(state.get(SERVER_PATH), server)) state.set(SERVER_PATH, server);
  const entries = [{ subject: 'the MCP server "leeway"', text: JSON.stringify(server) }];
  return { file, entries, before, after: state.text };
}

function settingsChange(file: string, registration: Registration | null): FileChange {
  const before = readIfThere(file);
  const settings = new JsonText(file, before, settingsSchema);
  const hook = registration && hookEntry(registration);
  for (const event of HOOK_EVENTS) setHook(settings, event, hook);
  allowTools(settings, registration !== null);
  const hadStatusLine = JSON.stringify(settings.get(['statusLine']));
  const statusLine = setStatusLine(settings, registration);
  const entries = [
    { subject: `the wake hook on ${HOOK_EVENTS.join(', ')}`, text: JSON.stringify(hook) },
    { subject: "the rule by which Leeway's tools need no approval", text: `permissions.allow: "${TOOLS_RULE}"` },
  ];
  if (hadStatusLine !== JSON.stringify(settings.get(['statusLine']))) {
    const subject = statusLine
      ? "Leeway's status line (--no-statusline leaves it out)"
      : 'the status line, without Leeway';
    entries.push({
      subject: registration ? subject : "Leeway's status line",
      text: JSON.stringify(statusLine ?? null),
    });
  }
  return { file, entries, before, after: settings.text };
}

function allowTools(settings: JsonText, allowed: boolean): void {
  const index = ((settings.get(ALLOW_PATH) ?? []) as unknown[]).indexOf(TOOLS_RULE);
  if (allowed && index === -1) settings.set([...ALLOW_PATH, -1], TOOLS_RULE);
  if (!allowed && index !== -1) settings.remove([...ALLOW_PATH, index]);
}

function setHook(settings: JsonText, event: string, hook: object | null): void {
  const path = placeOfHook(settings, event);
  if (path && !hook) removeHook(settings, path);
  else if (path && !isDeepStrictEqual(settings.get(path), hook)) settings.set(path, hook);
  else if (!path && hook) settings.set(['hooks', event, -1], { hooks: [hook] });
}

function placeOfHook(settings: JsonText, event: string): (string | number)[] | undefined {
  const groups = groupsSchema.parse(settings.get(['hooks', event]) ?? []);
  return groups.flatMap(({ hooks = [] }, group) =>
    hooks.flatMap(({ command, args = [] }, index) =>
      OUR_HOOK.test([command, ...args].join(' ')) ? [['hooks', event, group, 'hooks', index]] : [],
    ),
  )[0];
}

function removeHook(settings: JsonText, path: (string | number)[]): void {
  const alone = (settings.get(path.slice(0, -1)) as unknown[]).length === 1;
  settings.remove(alone ? path.slice(0, -2) : path);
}
