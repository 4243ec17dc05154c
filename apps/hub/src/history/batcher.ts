import { Logger } from '@nestjs/common';

const GATHER_MS = 100;
/** The embedded database blocks the event loop while it works, so no batch may be long. */
const BATCH_ITEMS = 20;

/** Gathers items for a moment, and works on them in order, one bounded batch at a time. */
export class Batcher<Item> {
  private gathered: Item[] = [];
  private timer?: NodeJS.Timeout;
  private working: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(private readonly work: (items: Item[]) => Promise<void>) {}

  soon(items: readonly Item[]): void {
    if (this.isClosed) return;
    this.gathered.push(...items);
    this.timer ??= setTimeout(
      () => void this.now().catch((error: unknown) => new Logger('Batcher').error(error)),
      GATHER_MS,
    );
  }

  /** Resolves once these items, and all that came before them, are done. */
  now(items: readonly Item[] = []): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.gathered = this.gathered.concat(items);
    const done = this.working.then(() => this.workThroughGathered());
    this.working = done.catch(() => undefined);
    return done;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.now().catch(() => undefined);
  }

  private async workThroughGathered(): Promise<void> {
    const items = [...new Set(this.gathered.splice(0))];
    while (items.length > 0) await this.work(items.splice(0, BATCH_ITEMS));
  }
}
