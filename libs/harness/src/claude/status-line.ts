// What Claude Code gives a status line. This loads no library, since the line is drawn after every message.
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { UsageWindow } from '@leeway/protocol';
import { SESSION_MINUTES, WEEK_MINUTES } from '@leeway/protocol/window-kinds';

export interface StatusLineCall {
  sessionId: string | undefined;
  profileFolder: string;
  cwd: string | undefined;
  transcript: string | undefined;
  /** As of the session's last answer, however long ago that was. */
  windows: UsageWindow[];
  /** Changes with each answer. */
  answerMark: number | undefined;
}

const WINDOWS = [
  { field: 'five_hour', id: 'session', windowMinutes: SESSION_MINUTES },
  { field: 'seven_day', id: 'week', windowMinutes: WEEK_MINUTES },
];

function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}

const text = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const amount = (value: unknown): number | undefined => (typeof value === 'number' && value >= 0 ? value : undefined);

export function statusLineCallOf(input: unknown, env: NodeJS.ProcessEnv): StatusLineCall {
  const windows = WINDOWS.flatMap(({ field, ...window }) => {
    const used = amount(at(input, 'rate_limits', field, 'used_percentage'));
    const resetsAt = new Date((amount(at(input, 'rate_limits', field, 'resets_at')) ?? NaN) * 1000).toJSON() as
      string | null;
    // It is a fraction times 100, so 29 comes as 28.999999999999996.
    return used === undefined || !resetsAt ? [] : { ...window, usedPercent: Number(used.toFixed(2)), resetsAt };
  });
  return {
    sessionId: text(at(input, 'session_id')),
    profileFolder: env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), '.claude'),
    cwd: text(at(input, 'cwd')),
    transcript: text(at(input, 'transcript_path')),
    windows,
    answerMark: amount(at(input, 'cost', 'total_api_duration_ms')),
  };
}
