import { setTimeout as sleep } from 'node:timers/promises';

/** Retries until the check stops throwing. The deadline only guards against a hang. */
export async function eventually<T>(check: () => T | Promise<T>, deadlineMs = 90_000): Promise<T> {
  const giveUpAt = performance.now() + deadlineMs;
  for (let pauseMs = 20; ; pauseMs = Math.min(pauseMs * 1.5, 400)) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > giveUpAt) throw error;
      await sleep(pauseMs);
    }
  }
}
