import { type FSWatcher, watch } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { homePaths } from '@leeway/home/paths';
import { DAY_MS, HOUR_MS, type StatusLineNote, statusLineNoteSchema } from '@leeway/protocol';
import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { AccountsService } from '../accounts/accounts.service.js';
import { isBehind } from '../accounts/merging.js';
import { AgentOptions } from '../platform/agent-options.js';
import { type Cancel, Clock } from '../platform/clock.js';
import { Log } from '../platform/log.js';
import { ViewKeeper } from './view-keeper.js';

/** Takes up the figures that status lines leave. They leave files, since none may wait for an agent. */
@Injectable()
export class StatusLines implements OnModuleInit, OnModuleDestroy {
  private readonly folder: string;
  private readonly stopSweeping: Cancel;
  private watcher?: FSWatcher;

  constructor(
    private readonly accounts: AccountsService,
    private readonly view: ViewKeeper,
    private readonly clock: Clock,
    private readonly log: Log,
    { env }: AgentOptions,
  ) {
    this.folder = homePaths(env).statusLines;
    this.stopSweeping = clock.every(HOUR_MS, () => log.failuresOf('Clearing old status lines', this.sweep()));
  }

  async onModuleInit(): Promise<void> {
    const warn = (error: unknown): void => this.log.warn('Status lines cannot be watched', { err: error });
    await this.startWatching(warn).catch(warn);
  }

  onModuleDestroy(): void {
    this.stopSweeping();
    this.watcher?.close();
  }

  private async startWatching(onError: (error: unknown) => void): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    this.watcher = watch(this.folder, (_, name) => {
      if (name) this.log.failuresOf('Reading a status line', this.take(name));
    }).on('error', onError);
  }

  private async take(name: string): Promise<void> {
    // One that is half written is announced again when it is whole.
    const note = await this.noteIn(name).catch(() => null);
    const known = note && this.accounts.findByFolder(note.harness, note.profileFolder);
    if (!note || !known) return;
    const { profile, report } = known;
    const { reading } = note;
    if (reading && ![report.usage, this.view.readingOf(profile)].some((other) => isBehind(reading, other))) {
      this.accounts.noteReading({ profile, model: null }, reading);
    }
    this.view.refreshUnlessRecent();
  }

  private async noteIn(name: string): Promise<StatusLineNote> {
    return statusLineNoteSchema.parse(JSON.parse(await readFile(join(this.folder, name), 'utf8')));
  }

  private async sweep(): Promise<void> {
    for (const name of await readdir(this.folder)) {
      const file = join(this.folder, name);
      if (this.clock.wallMs() - (await stat(file)).mtimeMs > DAY_MS) await rm(file);
    }
  }
}
