import { readFileSync, writeFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { join } from 'node:path';
import { SECOND_MS } from '@leeway/protocol/durations';
import { z } from 'zod';
import { bootId } from './boot-id.js';

export type Cancel = () => void;

/** Counts a laptop's sleep, which Linux's high-resolution clock does not. */
function uptimeMs(): number {
  return process.platform === 'linux' ? uptime() * SECOND_MS : Number(process.hrtime.bigint() / 1_000_000n);
}

/** The time, and everything that waits on it. Tests put their own in its place. */
export class Clock {
  constructor(private readonly bootedAtMs = Date.now() - uptimeMs()) {}

  /** Runs evenly, however the machine's clock is set. The hub corrects such a time by its message's `sentAt`. */
  now(): number {
    return Math.round(this.bootedAtMs + uptimeMs());
  }

  /** What the machine's clock says. Only for comparing with a time from elsewhere, such as a vendor's or a file's. */
  wallMs(): number {
    return Date.now();
  }

  fromWall(wallMs: number): number {
    return this.now() - (this.wallMs() - wallMs);
  }

  after(ms: number, act: () => void): Cancel {
    const timer = setTimeout(act, ms).unref();
    return () => clearTimeout(timer);
  }

  every(ms: number, act: () => void): Cancel {
    const timer = setInterval(act, ms).unref();
    return () => clearInterval(timer);
  }
}

const originSchema = z.object({ bootId: z.string(), wallMs: z.number(), uptimeMs: z.number() });

/** Carries on from the last agent's clock in this boot, since the journal's times are on that one. */
export function continuedClock(agentFolder: string): Clock {
  const file = join(agentFolder, 'clock.json');
  const fresh = { bootId: bootId(), wallMs: Date.now(), uptimeMs: uptimeMs() };
  try {
    const origin = originSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    // A container can start its uptime again within one boot.
    const isThisBoot = origin.bootId === fresh.bootId && origin.uptimeMs <= fresh.uptimeMs;
    if (isThisBoot) return new Clock(origin.wallMs - origin.uptimeMs);
  } catch {
    // No earlier agent left one.
  }
  try {
    writeFileSync(file, JSON.stringify(fresh), { mode: 0o600 });
  } catch {
    // A full disk is the journal's to report.
  }
  return new Clock();
}
