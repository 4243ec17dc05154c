import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is yes. False if the time runs out first. */
export async function until(isSo: () => Promise<boolean>, withinMs: number, signal?: AbortSignal): Promise<boolean> {
  const giveUpAtMs = Date.now() + withinMs;
  while (!(await isSo())) {
    if (Date.now() > giveUpAtMs) return false;
    await sleep(150, undefined, { signal });
  }
  return true;
}
