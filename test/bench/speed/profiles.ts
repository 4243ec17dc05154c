import { HOUR_MS, type ProfileReport } from '@leeway/protocol';

const STARTED_AT_MS = Date.now();

/** An account of its own for each number, measured now. Each step uses a little more of every window. */
export function profileOf(number: number, step = 0): ProfileReport {
  const window = (id: string, hours: number, model?: string) => {
    const elapsed = 0.2 + (number % 7) / 10;
    return {
      id,
      model,
      usedPercent: Math.round(elapsed * (30 + (number % 40))) + step / 100,
      windowMinutes: hours * 60,
      resetsAt: new Date(STARTED_AT_MS + (1 - elapsed) * hours * HOUR_MS).toISOString(),
    };
  };
  return {
    harness: 'claude',
    label: `account-${number}`,
    identity: `organisation:${number}`,
    email: `account-${number}@example.test`,
    plan: 'max_5x',
    usable: true,
    usage: {
      observedAt: new Date().toISOString(),
      windows: [window('session', 5), window('week', 168), window('week:opus', 168, 'opus')],
    },
  };
}
