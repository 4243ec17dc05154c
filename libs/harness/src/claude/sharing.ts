import { join } from 'node:path';
import { writePrivateJson } from '@leeway/home/private-file';
import { z } from 'zod';
import { JsonText } from '../setup/json-text.js';
import { readIfThere } from '../setup/registration.js';
import { linkEach, without } from '../setup/sharing.js';
import { CLAUDE, stateFileOf } from './claude-vendor.js';

const LINKED = ['CLAUDE.md', 'agents', 'commands', 'keybindings.json', 'output-styles', 'plugins', 'rules', 'skills'];
/** Settings that supply a credential, or say which one must be used. */
const SIGN_IN_SETTING = /^(apiKeyHelper|awsAuthRefresh|awsCredentialExport|gcpAuthRefresh|forceLogin.*)$/;

const entriesSchema = z.record(z.string(), z.unknown());
const settingsSchema = z.looseObject({ env: entriesSchema.optional() });
/** The rest of the state is the account's own. */
const stateSchema = z.object({ mcpServers: entriesSchema.optional(), hasCompletedOnboarding: z.boolean().optional() });

function read<Shape>(file: string, schema: z.ZodType<Shape>): Shape {
  return schema.parse(new JsonText(file, readIfThere(file), schema).get([]));
}

export async function shareClaudeProfile(from: string, to: string, home: string): Promise<string[]> {
  const { env, ...rest } = read(join(from, 'settings.json'), settingsSchema);
  const state = read(stateFileOf(from, home), stateSchema);
  const settings = {
    ...without(rest, (key) => SIGN_IN_SETTING.test(key)),
    ...(env && { env: without(env, (name) => CLAUDE.payerVariables.includes(name) || name === CLAUDE.folderVariable) }),
  };
  await writePrivateJson(join(to, 'settings.json'), settings);
  await writePrivateJson(stateFileOf(to, home), state);
  const servers = Object.keys(state.mcpServers ?? {}).map((name) => `the MCP server ${name}`);
  return ['a copy of settings.json', ...(await linkEach(LINKED, from, to)), ...servers];
}
