import type { HubClient } from '@leeway/client';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from './eventually.js';
import type { Fleet } from './fleet.js';

const SCRIPT = 'echo "$0" >> starts; echo "first $0"; until [ -e "$0.finish" ]; do sleep 0.2; done; echo "last $0"';

/** Commands, each known by a name, that note their start and run until they are told to finish. */
export class MarkedWork {
  readonly ids: Record<string, string> = {};

  constructor(private readonly fleet: Fleet) {}

  private get client(): HubClient {
    return this.fleet.hub.client;
  }

  async submit(name: string, more: object = {}): Promise<string> {
    const request = { cwd: this.fleet.workFolder, title: name, command: ['sh', '-c', SCRIPT, name] };
    const { id } = await this.client.submitTask({ ...request, estimate: { weight: 'light' }, ...more });
    return (this.ids[name] = id);
  }

  /** Resolves once it runs, and the hub knows it. */
  async start(name: string, more: object = {}): Promise<string> {
    await this.submit(name, more);
    await this.is(name, { status: 'running' });
    await eventually(() => expect(this.startsOf(name)).toBe(1));
    return this.ids[name];
  }

  /** Resolves once it is in the journal of the other's machine. */
  async queueAfter(name: string, other: string): Promise<void> {
    await this.submit(name, { after: [this.ids[other]] });
    await this.is(name, { waiting: { reason: 'after' } });
  }

  finish(...names: string[]): void {
    for (const name of names) writeFileSync(join(this.fleet.workFolder, `${name}.finish`), '');
  }

  is(name: string, expected: object) {
    return eventually(async () => {
      const task = await this.client.task(this.ids[name]);
      expect(task).toMatchObject(expected);
      return task;
    });
  }

  async doneOnce(...names: string[]): Promise<void> {
    for (const name of names) {
      await this.is(name, { status: 'done' });
      expect([name, this.startsOf(name)]).toEqual([name, 1]);
    }
  }

  startsOf(name: string): number {
    const file = join(this.fleet.workFolder, 'starts');
    return existsSync(file)
      ? readFileSync(file, 'utf8')
          .split('\n')
          .filter((line) => line === name).length
      : 0;
  }
}
