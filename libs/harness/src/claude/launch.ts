import { shellLine } from '@leeway/home/shell-line';
import type { Permission } from '@leeway/protocol';
import type { Question, RunRequest } from '../harness.js';
import { notAnOption } from '../process/vendor-cli.js';
import { CLAUDE } from './claude-vendor.js';
import { BARE_SESSION } from './read-profile.js';

/** Newer versions want it for a session that another account began. Older ones refuse it. */
export const ACCOUNT_SWITCH = '--allow-account-switch';

const SMALL_MODEL = 'haiku';

const MODES: Record<Permission, string> = { 'read-only': 'dontAsk', edit: 'acceptEdits', full: 'bypassPermissions' };
/** Denied by name, because an allow rule in the profile or the repository would outrank the mode. */
const WRITING_TOOLS = ['Bash', 'Edit', 'Write', 'NotebookEdit'];
/** Each promises the model a later turn: one that never comes, or that comes for ever. */
const TIMER_TOOLS = ['CronCreate', 'ScheduleWakeup'];

const UNATTENDED =
  'You are running unattended, and the task is over only when all that you started has ended. ' +
  'Before your last answer, stop any server or watcher that you left running in the background.';

const RUN_VARIABLES = {
  // Otherwise it kills a subagent after ten minutes, and reports success.
  CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: '0',
  // So that it says when no turn is to follow.
  CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1',
  // Otherwise it sleeps through a limit that another account could take over from.
  CLAUDE_CODE_RETRY_WATCHDOG: '',
};

export interface LaunchFacts {
  /** The variables that the CLI gets from Leeway's environment. */
  inherited: Record<string, string>;
  switchesAccounts?: boolean;
}

export function runArguments(request: RunRequest, facts: LaunchFacts): string[] {
  const { model, permission, allowedTools = [], resume, roomHook, mcpServer, env } = request;
  const denied = [...(permission === 'read-only' ? WRITING_TOOLS : []), ...TIMER_TOOLS];
  const args = ['-p', '--output-format', 'stream-json', '--verbose', '--permission-mode', MODES[permission]];
  args.push('--disallowedTools', denied.join(), '--append-system-prompt', UNATTENDED);
  if (model) args.push('--model', notAnOption(model));
  if (resume) args.push('--resume', notAnOption(resume), ...(facts.switchesAccounts ? [ACCOUNT_SWITCH] : []));
  args.push(...settingsArguments(facts, RUN_VARIABLES, roomHook && { PreToolUse: [beforeCommands(roomHook)] }));
  if (mcpServer) {
    const leeway = { command: mcpServer.program, args: mcpServer.args, env };
    args.push('--mcp-config', JSON.stringify({ mcpServers: { leeway } }));
  }
  // A rule may allow a tool that writes, so `read-only` gets none.
  const rules = [...(permission === 'edit' ? allowedTools : []), ...(mcpServer ? ['mcp__leeway'] : [])];
  return rules.length > 0 ? [...args, '--allowedTools', ...rules.map(notAnOption)] : args;
}

export function questionArguments({ instructions, model = SMALL_MODEL }: Question, facts: LaunchFacts): string[] {
  const oneCheapTurn = [...(model ? ['--model', notAnOption(model)] : []), '--effort', 'low', '--max-turns', '1'];
  const output = ['--output-format', 'stream-json', '--verbose'];
  return [
    '-p',
    ...output,
    '--system-prompt',
    instructions,
    ...oneCheapTurn,
    ...settingsArguments(facts),
    ...BARE_SESSION,
  ];
}

function beforeCommands({ program, args, timeoutSeconds }: NonNullable<RunRequest['roomHook']>): object {
  return {
    matcher: 'Bash',
    hooks: [{ type: 'command', command: shellLine([program, ...args]), timeout: timeoutSeconds }],
  };
}

/** These outrank a repository's settings and the profile's, so a key or gateway named there gets no request. */
function settingsArguments({ inherited }: LaunchFacts, variables: object = {}, hooks?: object): string[] {
  const payers = [...CLAUDE.payerVariables, 'ANTHROPIC_CUSTOM_HEADERS'].filter(
    // A repository cannot set the folder of the sign-in, and a blank one could name another's.
    (name) => !(name in inherited) && name !== 'CLAUDE_SECURESTORAGE_CONFIG_DIR',
  );
  const env = { ...Object.fromEntries(payers.map((name) => [name, ''])), ...variables };
  return ['--settings', JSON.stringify({ env, apiKeyHelper: '', hooks })];
}
