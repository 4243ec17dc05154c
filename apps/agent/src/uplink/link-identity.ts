import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { homePaths } from '@leeway/home/paths';
import { type AgentHandshake, journalHistorySchema, REMEMBERED_STARTS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { writeDurably } from '../journal/entry-files.js';
import { AgentOptions } from '../platform/agent-options.js';
import { Listeners } from '../platform/listeners.js';
import { Log } from '../platform/log.js';
import { StateFile } from '../platform/state-file.js';

const storedSchema = z.object({ machineId: z.string(), journal: journalHistorySchema, isCopy: z.boolean() });
type Stored = z.infer<typeof storedSchema>;

const randomId = (): string => randomBytes(9).toString('base64url');

/** Which journal this agent has, and for which machine, so that the hub can tell a restart from a copied home. */
@Injectable()
export class LinkIdentity {
  private readonly agentId = randomId();
  private readonly file: string;
  private stored: Stored | undefined;
  private readonly relinks = new Listeners();
  /** The home has been linked as another machine, so what the journal holds was the old one's. */
  readonly onRelink = this.relinks.add;

  constructor(
    options: AgentOptions,
    private readonly log: Log,
  ) {
    this.file = join(homePaths(options.env).agentFolder, 'identity.json');
    this.stored = new StateFile(this.file, storedSchema, log).read();
  }

  /** It stays one, or it would take the link whenever the original is away for a moment. */
  isCopyOf(machineId: string): boolean {
    return this.stored?.machineId === machineId && this.stored.isCopy;
  }

  markAsCopy(): void {
    if (this.stored) this.store((this.stored = { ...this.stored, isCopy: true }));
  }

  /** Tells of this start only once it is on the disk: the next agent must find whatever the hub has heard. */
  introduce(machineId: string): Omit<AgentHandshake, 'protocol'> {
    if (this.stored && this.stored.machineId !== machineId) {
      this.relinks.tell();
      this.stored = undefined;
    }
    const { id = randomId(), count = 0, starts = [] } = this.stored?.journal ?? {};
    if (starts.at(-1) !== this.agentId) {
      const journal = { id, count: count + 1, starts: [...starts, this.agentId].slice(-REMEMBERED_STARTS) };
      this.store({ machineId, journal, isCopy: false });
    }
    return { agentId: this.agentId, journal: this.stored?.journal };
  }

  private store(next: Stored): void {
    try {
      writeDurably(this.file, next);
      this.stored = next;
    } catch (error) {
      this.log.warn(`${this.file} cannot be written`, { err: error });
    }
  }
}
