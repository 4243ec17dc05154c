import { withProgress } from '../terminal/progress.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export interface Lifetime {
  /** Aborted once the person has asked to stop. */
  signal: AbortSignal;
  /** Has this stopped at the end, before whatever was kept earlier. */
  keep: <Part extends { stop(): unknown }>(part: Part) => Part;
}

/** Runs `start`, waits for a signal to stop, and then stops all that was started, also if starting failed. */
export async function serveUntilStopped(start: (lifetime: Lifetime) => Promise<void>): Promise<void> {
  const parts: { stop(): unknown }[] = [];
  const stopping = new AbortController();
  const asked = new Promise((resolve) => stopping.signal.addEventListener('abort', resolve));
  // npm passes on the Ctrl-C that the terminal has already sent, so a second signal is no call to hurry.
  for (const signal of STOP_SIGNALS) process.on(signal, () => stopping.abort());
  // A closed terminal must not cut the stopping short.
  for (const stream of [process.stdout, process.stderr])
    stream.removeAllListeners('error').on('error', () => undefined);

  try {
    (await import('./logger.js')).logUnhandledRejections();
    await start({
      signal: stopping.signal,
      keep: (part) => {
        parts.unshift(part);
        return part;
      },
    });
    await asked;
  } catch (error) {
    if (!stopping.signal.aborted) throw error;
  } finally {
    await withProgress('Stopping', async () => {
      for (const part of parts) await part.stop();
    });
  }
}
