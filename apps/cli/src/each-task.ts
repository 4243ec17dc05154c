import { reportFailure } from './failure.js';

/** One that is refused, such as one that has just ended, must not hold up the others. */
export async function forEachTask(ids: readonly string[], act: (id: string) => Promise<void>): Promise<void> {
  for (const id of ids) {
    try {
      await act(id);
    } catch (error) {
      process.exitCode = reportFailure(error);
    }
  }
}
