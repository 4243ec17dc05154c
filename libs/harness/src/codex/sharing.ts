import { writeFile } from 'node:fs/promises';
import { parse, stringify, type TomlTable } from 'smol-toml';
import { readIfThere, unreadable } from '../setup/registration.js';
import { linkEach, without } from '../setup/sharing.js';
import { configFileOf } from './codex-vendor.js';

const LINKED = ['AGENTS.md', 'agents', 'prompts', 'rules', 'skills'];
/** Settings that choose who signs in or pays, or that would have two profiles write to one place. */
const OWN_SETTING = /^(forced_.*|model_providers?|sqlite_home|log_dir)$/;

function configIn(file: string): TomlTable {
  try {
    return parse(readIfThere(file).trimStart());
  } catch (cause) {
    throw unreadable(file, (cause as Error).message.split('\n')[0] ?? '');
  }
}

export async function shareCodexProfile(from: string, to: string): Promise<string[]> {
  const { mcp_servers: all = {}, ...rest } = configIn(configFileOf(from));
  // Leeway's own entry names the profile that it is in.
  const servers = without(all as TomlTable, (name) => name === 'leeway');
  const names = Object.keys(servers);
  const config = {
    ...without(rest, (key) => OWN_SETTING.test(key)),
    ...(names.length > 0 && { mcp_servers: servers }),
  };
  await writeFile(configFileOf(to), `${stringify(config)}\n`, { mode: 0o600 });
  return [
    'a copy of config.toml',
    ...(await linkEach(LINKED, from, to)),
    ...names.map((name) => `the MCP server ${name}`),
  ];
}
