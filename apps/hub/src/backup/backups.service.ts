import { type Storage, writeBackup } from '@leeway/database';
import { Inject, Injectable } from '@nestjs/common';
import { once } from 'node:events';
import { createWriteStream } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { HubConfig } from '../platform/hub-config.js';
import { readHubFiles } from '../platform/hub-files.js';
import { newId } from '../platform/ids.js';
import { STORAGE } from '../platform/platform.module.js';

@Injectable()
export class Backups {
  constructor(
    @Inject(STORAGE) private readonly storage: Storage,
    private readonly config: HubConfig,
  ) {}

  /** Written out before it is sent, so that a slow download never holds the database. */
  async take(): Promise<{ bytes: Readable; length: number }> {
    const { folder } = this.config;
    const file = join(folder, newId('backup'));
    const output = createWriteStream(file, { mode: 0o600 });
    await once(output, 'open');
    const handle = await open(file);
    try {
      // Nameless from here on, so that not even a crash leaves it behind.
      await rm(file);
      await writeBackup(this.storage.pool, readHubFiles(folder), output);
      return { length: (await handle.stat()).size, bytes: handle.createReadStream() };
    } catch (error) {
      await handle.close();
      throw error;
    }
  }
}
