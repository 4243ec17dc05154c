// What Claude Code asks of a hook that wakes it. This loads no library, since `claude -p` waits for every hook.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** Listening starts with the session, and again after each turn, however that ended. */
export const HOOK_EVENTS = ['SessionStart', 'Stop', 'StopFailure'];

/** With `asyncRewake`, this exit status shows stderr to the model and starts a turn. */
export const REWAKE_STATUS = 2;

export interface HookCall {
  sessionId: string;
  turnFailed: boolean;
  model: string | null;
}

export function hookCallOf(input: unknown): HookCall {
  const fields = input as { session_id: string; hook_event_name?: string; model?: string };
  return {
    sessionId: fields.session_id,
    turnFailed: fields.hook_event_name === 'StopFailure',
    model: fields.model ?? null,
  };
}

/**
 * Whether a hook may wait in this session. `claude -p` stands still for as long as any hook runs. A program that
 * streams its messages goes on, but is held up for 30 seconds as it ends, which only a lead should pay.
 */
export function mayListen(env: NodeJS.ProcessEnv, sessionPid: number): 'yes' | 'if-lead' | 'no' {
  if ((env.CLAUDE_CODE_ENTRYPOINT ?? 'cli') === 'cli') return 'yes';
  // The variables do not settle it: a `claude -p` that is run from an editor's session inherits the editor's.
  if (!/(^|\0)--input-format[=\0]stream-json(\0|$)/.test(argumentsOf(sessionPid))) return 'no';
  return env.CLAUDE_CODE_SESSION_ATTENDED === '1' ? 'yes' : 'if-lead';
}

/** With NUL between them. */
function argumentsOf(pid: number): string {
  if (process.platform === 'linux') return readFileSync(`/proc/${pid}/cmdline`, 'utf8');
  return execFileSync('/bin/ps', ['-ww', '-o', 'args=', '-p', String(pid)], { encoding: 'utf8' }).replace(/\s/g, '\0');
}
