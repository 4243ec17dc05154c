import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StatusLineCall } from '@leeway/harness/claude/status-line';
import { homePaths } from '@leeway/home/paths';
import type { Reading, StatusLineNote } from '@leeway/protocol';

interface Note extends StatusLineNote {
  answerMark: number | undefined;
}

function earlierNote(file: string): Note | undefined {
  try {
    return JSON.parse(readFileSync(file, 'utf8')) as Note;
  } catch {
    return undefined;
  }
}

/** Claude Code does not say how old its figures are. They are new only if they, or the session, have moved. */
function observedAt(call: StatusLineCall, earlier: Note | undefined, nowMs: number): string {
  if (!earlier?.reading) {
    const writtenAtMs = call.transcript ? statSync(call.transcript, { throwIfNoEntry: false })?.mtimeMs : undefined;
    return new Date(Math.min(nowMs, writtenAtMs ?? nowMs)).toISOString();
  }
  const hasMoved =
    call.answerMark !== earlier.answerMark || JSON.stringify(call.windows) !== JSON.stringify(earlier.reading.windows);
  return hasMoved ? new Date(nowMs).toISOString() : earlier.reading.observedAt;
}

/** Leaves the session's figures where the agent watches, which also tells it that somebody is looking. */
export function passOn(call: StatusLineCall, env: NodeJS.ProcessEnv, nowMs: number): Reading | null {
  const { sessionId = '', profileFolder, windows, answerMark } = call;
  const file = join(homePaths(env).statusLines, `${sessionId.replace(/[^\w-]/g, '').slice(0, 100)}.json`);
  const earlier = earlierNote(file);
  const sameProfile = earlier?.profileFolder === profileFolder ? earlier : undefined;
  const reading = windows.length > 0 ? { observedAt: observedAt(call, sameProfile, nowMs), windows } : null;
  try {
    writeFileSync(file, JSON.stringify({ harness: 'claude', profileFolder, reading, answerMark } satisfies Note), {
      mode: 0o600,
    });
  } catch {
    // No agent has ever run here, or the disk is full. The line is still drawn.
  }
  return reading;
}
