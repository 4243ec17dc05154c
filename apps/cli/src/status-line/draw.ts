import { fstatSync, readFileSync, writeSync } from 'node:fs';
import { statusLineCallOf } from '@leeway/harness/claude/status-line';
import { keptView } from '../kept-view.js';
import { statusLine } from './line.js';
import { passOn } from './pass-on.js';

function given(): unknown {
  try {
    // Run by hand in a terminal, it has nothing to wait for.
    return fstatSync(0).isCharacterDevice() ? {} : JSON.parse(readFileSync(0, 'utf8'));
  } catch {
    return {};
  }
}

/** Touches only files, so no agent or hub can hold it up. */
export function drawStatusLine(env: NodeJS.ProcessEnv): void {
  const nowMs = Date.now();
  const call = statusLineCallOf(given(), env);
  const line = statusLine({
    ...call,
    sessionId: env.LEEWAY_SESSION_ID || call.sessionId,
    reading: passOn(call, env, nowMs),
    view: keptView(env),
    nowMs,
    // Its output is always a pipe, which Claude Code shows with its colours.
    warn: (text) => (env.NO_COLOR ? text : `\x1b[33m${text}\x1b[39m`),
  });
  writeSync(1, `${line}\n`);
}
