import { LIMITS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Listeners } from './listeners.js';
import { Log } from './log.js';
import { sentence } from './sentence.js';

/** What the owner should fix on this machine. Each is logged once, and reported until it is cleared. */
@Injectable()
export class Problems {
  private readonly byTopic = new Map<string, string>();
  private readonly changes = new Listeners();
  readonly onChange = this.changes.add;

  constructor(private readonly log: Log) {}

  get all(): string[] {
    return [...this.byTopic.values()].slice(0, LIMITS.problemsPerMachine).map(sentence);
  }

  set(topic: string, problem: string): void {
    if (this.byTopic.get(topic) === problem) return;
    this.byTopic.set(topic, problem);
    this.log.warn(problem);
    this.changes.tell();
  }

  clear(topic: string): void {
    if (this.byTopic.delete(topic)) this.changes.tell();
  }
}
