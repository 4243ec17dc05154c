import { clearProgress } from './progress.js';

export const ENTER = '\r';
const INTERRUPTS = ['\x03', '\x04', 'q'];
/** What was being typed when the question came is no answer to it. */
const QUIET_MS = 500;

export function isAttended(): boolean {
  return process.stdin.isTTY && process.stdout.isTTY;
}

/** Shows the keys once typing has paused, and waits for one. Null for q, Ctrl-C, Ctrl-D and a terminal that closes. */
export function askForKey(
  legend: string[],
  keys: string[],
  until?: { atMs: number; key: string },
): Promise<string | null> {
  const { stdin } = process;
  clearProgress();
  return new Promise((resolve) => {
    let isAsking = false;
    const quiet = setTimeout(() => {
      isAsking = true;
      process.stdout.write(`${legend.join('\n')}\n`);
    }, QUIET_MS);
    // A timer would not count the time that a laptop sleeps.
    const deadline = setInterval(() => until && Date.now() >= until.atMs && answer(until.key), 1000);
    const hangUp = (): void => answer(null);
    const hear = (typed: Buffer): void => {
      const key = typed.toString().toLowerCase().replace('\n', ENTER);
      if (!isAsking) quiet.refresh();
      else if (keys.includes(key)) answer(key);
      else if (INTERRUPTS.includes(key)) answer(null);
    };
    const answer = (key: string | null): void => {
      clearTimeout(quiet);
      clearInterval(deadline);
      stdin.off('data', hear).off('end', hangUp).setRawMode(false).pause();
      resolve(key);
    };
    stdin
      .setRawMode(true)
      .on('data', hear)
      .once('end', hangUp)
      .once('error', () => resolve(null))
      .resume();
  });
}
