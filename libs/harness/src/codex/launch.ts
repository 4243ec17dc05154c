import { readFile } from 'node:fs/promises';
import type { Permission } from '@leeway/protocol';
import { parse as parseToml } from 'smol-toml';
import type { Command, Profile, Question, RunRequest } from '../harness.js';
import { notAnOption } from '../process/vendor-cli.js';
import { CODEX, configFileOf } from './codex-vendor.js';
import { overrides } from './overrides.js';

const SMALL_MODEL = 'gpt-6-luna';
/** A task may wait this long for its children in one tool call. */
const MCP_TOOL_TIMEOUT_SECONDS = 3600;

const EXEC = [
  ...['exec', '--json', '--skip-git-repo-check'],
  // With its own retries unbounded, a Codex that has lost its network waits in silence for ever.
  ...overrides({ approval_policy: 'never', 'features.unbounded_connection_retries': false }),
];

const SANDBOXES: Record<Permission, string> = {
  'read-only': 'read-only',
  edit: 'workspace-write',
  full: 'danger-full-access',
};

const TOOL_FEATURES = [
  'shell_tool',
  'unified_exec',
  'multi_agent',
  'goals',
  'view_image',
  'image_generation',
  'sleep_tool',
  'shell_snapshot',
  'hooks',
  'apps',
  'plugins',
];

export function runArguments(request: RunRequest, hookArguments: string[]): string[] {
  const { cwd, model, permission, resume, mcpServer, env = {} } = request;
  const args = [...EXEC, '-C', cwd, '-s', SANDBOXES[permission], ...hookArguments];
  if (model) args.push('-m', notAnOption(model));
  if (mcpServer) args.push(...mcpArguments(mcpServer, Object.keys(env)));
  // Every option must come before `resume`.
  return [...args, ...(resume ? ['resume', notAnOption(resume)] : []), '-'];
}

function mcpArguments({ program, args }: Command, variables: string[]): string[] {
  return overrides({
    'mcp_servers.leeway.command': program,
    'mcp_servers.leeway.args': args,
    // Codex gives a server almost none of its own environment.
    'mcp_servers.leeway.env_vars': [...variables, CODEX.folderVariable],
    'mcp_servers.leeway.default_tools_approval_mode': 'approve',
    'mcp_servers.leeway.tool_timeout_sec': MCP_TOOL_TIMEOUT_SECONDS,
  });
}

/** The profile's config is still loaded, since it says where the sign-in is kept, but all that it adds is turned off. */
export async function questionArguments(profile: Profile, question: Question): Promise<string[]> {
  const { model = SMALL_MODEL } = question;
  const servers = await mcpServersOf(profile);
  const bare = overrides({
    instructions: question.instructions,
    model_reasoning_effort: 'low',
    project_doc_max_bytes: 0,
    web_search: 'disabled',
    notify: [],
    include_permissions_instructions: false,
    include_environment_context: false,
    include_collaboration_mode_instructions: false,
    'skills.include_instructions': false,
    'agents.enabled': false,
    mcp_servers: Object.fromEntries(servers.map((name) => [name, { enabled: false }])),
    ...Object.fromEntries(TOOL_FEATURES.map((feature) => [`features.${feature}`, false])),
  });
  return [...EXEC, '--ephemeral', '-s', 'read-only', ...(model ? ['-m', notAnOption(model)] : []), ...bare, '-'];
}

async function mcpServersOf({ folder }: Profile): Promise<string[]> {
  try {
    return Object.keys(parseToml(new TextDecoder().decode(await readFile(configFileOf(folder)))).mcp_servers ?? {});
  } catch {
    // There is no config, or Codex is about to say what is wrong with it.
    return [];
  }
}
