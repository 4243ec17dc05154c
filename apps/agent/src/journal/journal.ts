import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { homePaths } from '@leeway/home/paths';
import { DAY_MS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { AgentOptions } from '../platform/agent-options.js';
import { Clock } from '../platform/clock.js';
import { Listeners } from '../platform/listeners.js';
import { Problems } from '../platform/problems.js';
import { messageOf } from '../platform/sentence.js';
import { endedUnknown } from './ended.js';
import type { Ended, Entry, Queued } from './entry.js';
import { fileNameOf, readEntry, writeEntry } from './entry-files.js';

const TOMBSTONE_RETENTION_MS = 30 * DAY_MS;

const isEntryFile = (name: string): boolean => /^[^.]+\.json$/.test(name);
const attemptIdOf = (name: string): string => decodeURIComponent(basename(name, '.json'));

/**
 * Every attempt whose end the hub has not acknowledged, one file each. After that the file is kept as a
 * tombstone, so that a hub restored from a backup cannot have the attempt run again.
 */
@Injectable()
export class Journal {
  /** The ids of the entries that could not be read at the start. */
  readonly damaged: string[] = [];
  private readonly entries = new Map<string, Entry>();
  private readonly unwritten = new Set<string>();
  private readonly folder: string;
  private readonly tombstones: string;
  private readonly changes = new Listeners<Entry>();
  readonly onChange = this.changes.add;

  constructor(
    options: AgentOptions,
    private readonly problems: Problems,
    private readonly clock: Clock,
  ) {
    const { agentFolder } = homePaths(options.env);
    this.folder = join(agentFolder, 'journal');
    this.tombstones = join(agentFolder, 'tombstones');
    for (const folder of [this.folder, this.tombstones]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(this.folder).filter(isEntryFile)) {
      const entry = readEntry(join(this.folder, name));
      if (entry) this.entries.set(entry.attemptId, entry);
      else this.damaged.push(attemptIdOf(name));
    }
  }

  get all(): Entry[] {
    return [...this.entries.values()];
  }

  inState<State extends Entry['state']>(state: State): Extract<Entry, { state: State }>[] {
    return this.all.filter((entry): entry is Extract<Entry, { state: State }> => entry.state === state);
  }

  get(attemptId: string): Entry | undefined {
    return this.entries.get(attemptId);
  }

  tombstone(attemptId: string): Ended | undefined {
    const file = this.fileOf(attemptId, this.tombstones);
    if (!existsSync(file)) return undefined;
    const entry = readEntry(file);
    if (entry?.state === 'ended') return entry;
    const reason = 'It has ended, and the record of how cannot be read.';
    return endedUnknown(attemptId, { kind: 'lost', reason }, this.clock.now());
  }

  /** In the order that they ended. */
  async tombstonesWhere(isWanted: (tombstone: Ended) => boolean): Promise<Ended[]> {
    const found: Ended[] = [];
    for (const name of (await readdir(this.tombstones)).filter(isEntryFile)) {
      // A month of them can be many, so other work gets a turn between each.
      await nextTurn();
      const tombstone = this.tombstone(attemptIdOf(name));
      if (tombstone && isWanted(tombstone)) found.push(tombstone);
    }
    return found.sort((one, other) => one.endedAtMs - other.endedAtMs);
  }

  /** For a start, which must not happen unrecorded. False, with nothing changed, if the disk refuses. */
  commit(entry: Entry): boolean {
    const written = this.write(entry);
    if (written) this.keep(entry);
    return written;
  }

  /** Kept in memory even if the disk refuses, and is then written by a later `writeOwed`. */
  put(entry: Entry): void {
    if (!this.write(entry)) this.unwritten.add(entry.attemptId);
    this.keep(entry);
  }

  /** For an arrival, which the hub offers again if it is forgotten. One that starts at once is then written only once. */
  putLater(entry: Queued): void {
    this.unwritten.add(entry.attemptId);
    this.keep(entry);
  }

  isWritten(attemptId: string): boolean {
    return !this.unwritten.has(attemptId);
  }

  writeOwed(): void {
    for (const attemptId of this.unwritten) {
      const entry = this.entries.get(attemptId);
      if (entry && !this.write(entry)) return;
    }
  }

  /** The hub has acknowledged its end. */
  bury(attemptId: string): void {
    renameSync(this.fileOf(attemptId), this.fileOf(attemptId, this.tombstones));
    this.entries.delete(attemptId);
  }

  /** Keeps a damaged entry for the owner to look at, as long as a tombstone, and answers with where. */
  setAside(attemptId: string): string {
    const kept = `${this.fileOf(attemptId, this.tombstones)}.damaged`;
    renameSync(this.fileOf(attemptId), kept);
    return kept;
  }

  async forgetOldTombstones(): Promise<void> {
    for (const name of await readdir(this.tombstones)) {
      const file = join(this.tombstones, name);
      if (this.clock.wallMs() - (await stat(file)).mtimeMs > TOMBSTONE_RETENTION_MS)
        await rm(file, { recursive: true });
    }
  }

  private keep(entry: Entry): void {
    this.entries.set(entry.attemptId, entry);
    this.changes.tell(entry);
  }

  private write(entry: Entry): boolean {
    try {
      writeEntry(this.fileOf(entry.attemptId), entry);
      this.unwritten.delete(entry.attemptId);
      this.problems.clear('journal');
      return true;
    } catch (error) {
      const { code = messageOf(error) } = error as NodeJS.ErrnoException;
      const cause = ['ENOSPC', 'EDQUOT'].includes(code)
        ? `The disk that holds ${this.folder} is full. Free some space`
        : `${this.folder} cannot be written (${code}). Fix that`;
      this.problems.set('journal', `${cause}: until then no task starts here, and running ones go on.`);
      return false;
    }
  }

  private fileOf(attemptId: string, folder = this.folder): string {
    return join(folder, `${fileNameOf(attemptId)}.json`);
  }
}
