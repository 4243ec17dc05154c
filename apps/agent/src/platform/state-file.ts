import { existsSync, readFileSync } from 'node:fs';
import { writePrivateJson } from '@leeway/home/private-file';
import type { z } from 'zod';
import type { Log } from './log.js';
import { oneAtATime } from './one-at-a-time.js';

/** Something the agent has learnt. It is kept across restarts, but work goes on if it is lost. */
export class StateFile<State> {
  private latest: State | undefined;
  private writing: Promise<void> = Promise.resolve();
  private readonly save = oneAtATime(() => writePrivateJson(this.path, this.latest));

  constructor(
    private readonly path: string,
    private readonly schema: z.ZodType<State>,
    private readonly log: Log,
  ) {}

  read(): State | undefined {
    try {
      return existsSync(this.path) ? this.schema.parse(JSON.parse(readFileSync(this.path, 'utf8'))) : undefined;
    } catch (error) {
      this.log.warn(`${this.path} cannot be read, so it starts afresh`, { err: error });
      return undefined;
    }
  }

  write(state: State): void {
    this.latest = state;
    this.writing = this.save().catch((error: unknown) =>
      this.log.warn(`${this.path} cannot be written`, { err: error }),
    );
  }

  written(): Promise<void> {
    return this.writing;
  }
}
