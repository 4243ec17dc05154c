import { UserError } from '@leeway/home/user-error';
import { parse, stringify } from 'smol-toml';
import { type FileChange, readIfThere, type Registration, unreadable } from '../setup/registration.js';
import { configFileOf } from './codex-vendor.js';
import type { TomlValue } from './overrides.js';

/** Our tables, each from the blank line before its header to its last key. */
const OUR_TABLES = /(?:^\r?\n)?^\[mcp_servers\.leeway(?:\.[^\]\n]+)?\].*(?:\r?\n|$)(?:^(?!\s*[[#]).+(?:\r?\n|$))*/gm;

export function serverEntry(folder: string, registration: Registration): Record<string, TomlValue> {
  return {
    command: registration.command,
    args: [registration.script, ...registration.serverArgs],
    default_tools_approval_mode: 'approve',
    // Codex gives a server none of its own environment unless asked.
    env_vars: ['LEEWAY_ATTEMPT_ID', 'LEEWAY_SESSION_ID', 'LEEWAY_URL', 'LEEWAY_TOKEN'],
    env: { CODEX_HOME: folder, ...(registration.leewayHome && { LEEWAY_HOME: registration.leewayHome }) },
  };
}

export function codexChanges(folder: string, registration: Registration | null): FileChange[] {
  const file = configFileOf(folder);
  const before = readIfThere(file);
  const { ours, others } = split(file, before);
  const server = registration && serverEntry(folder, registration);
  const entry = server ? stringify({ mcp_servers: { leeway: server } }).trim() : '';
  const change = {
    file,
    entries: [{ subject: 'the MCP server "leeway", whose tools need no approval', text: entry }],
    before,
  };
  if (JSON.stringify(ours) === JSON.stringify(server)) return [{ ...change, after: before }];

  const after = withEntry(before.replace(OUR_TABLES, ''), entry);
  const edited = split(file, after, HAND_EDIT);
  if (edited.others !== others || JSON.stringify(edited.ours) !== JSON.stringify(server)) {
    throw new UserError(`${file} ${HAND_EDIT}`);
  }
  return [{ ...change, after }];
}

const HAND_EDIT =
  'lists its MCP servers in a form that setup cannot edit safely. Give each its own [mcp_servers.NAME].';

function withEntry(text: string, entry: string): string {
  if (entry === '') return text;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const gap = text === '' ? '' : newline.repeat(text.endsWith('\n') ? 1 : 2);
  return text + gap + `${entry}\n`.replaceAll('\n', newline);
}

function split(file: string, text: string, complaint?: string): { ours: unknown; others: string } {
  try {
    const { mcp_servers: servers = {}, ...rest } = parse(text.replace(/^\uFEFF/, ''));
    const { leeway: ours = null, ...otherServers } = servers as Record<string, unknown>;
    return { ours, others: stringify({ ...rest, mcp_servers: otherServers }) };
  } catch (cause) {
    const [why = ''] = (cause as Error).message.split('\n');
    throw complaint ? new UserError(`${file} ${complaint}`) : unreadable(file, why);
  }
}
