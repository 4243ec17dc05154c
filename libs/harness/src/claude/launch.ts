import { shellLine } from '@leeway/home/shell-line';
import type { Permission } from '@leeway/protocol';
import type { Question, RunRequest } from '../harness.js';
import { BARE_SESSION } from './read-profile.js';

const SMALL_MODEL = 'haiku';

const PERMISSION_ARGUMENTS: Record<Permission, string[]> = {
  // Denied by name as well, because an allow rule in the profile or the repository would outrank the mode.
  'read-only': ['--permission-mode', 'dontAsk', '--disallowedTools', 'Bash,Edit,Write,NotebookEdit'],
  edit: ['--permission-mode', 'acceptEdits'],
  full: ['--permission-mode', 'bypassPermissions'],
};

export function runArguments(request: RunRequest): string[] {
  const { model, permission, allowedTools = [], resume, roomHook, mcpServer, env } = request;
  const args = ['-p', '--output-format', 'stream-json', '--verbose', ...PERMISSION_ARGUMENTS[permission]];
  if (model) args.push('--model', model);
  if (resume) args.push('--resume', resume, '--allow-account-switch');
  if (roomHook) {
    const command = shellLine([roomHook.program, ...roomHook.args]);
    const hooks = [{ type: 'command', command, timeout: roomHook.timeoutSeconds }];
    args.push('--settings', JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Bash', hooks }] } }));
  }
  if (mcpServer) {
    const leeway = { command: mcpServer.program, args: mcpServer.args, env };
    args.push('--mcp-config', JSON.stringify({ mcpServers: { leeway } }));
  }
  // A rule may allow a tool that writes, so `read-only` gets none.
  const rules = [...(permission === 'edit' ? allowedTools : []), ...(mcpServer ? ['mcp__leeway'] : [])];
  return rules.length > 0 ? [...args, '--allowedTools', ...rules] : args;
}

export function questionArguments({ instructions, model = SMALL_MODEL }: Question): string[] {
  const oneCheapTurn = ['--model', model, '--effort', 'low', '--max-turns', '1'];
  return ['-p', '--output-format', 'json', '--system-prompt', instructions, ...oneCheapTurn, ...BARE_SESSION];
}
