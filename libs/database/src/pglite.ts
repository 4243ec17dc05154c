import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import { UserError } from '@leeway/home/user-error';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { extract } from 'tar';

const FLUSHES_AT_ONCE = 16;
const SETTINGS = {
  fsync: 'on',
  wal_sync_method: 'fsync',
  shared_buffers: '32MB',
  min_wal_size: '32MB',
  max_wal_size: '64MB',
  timezone: 'UTC',
};

interface EmscriptenModule {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
}

/** As shipped, PGlite never reaches the disk's own flush: Emscripten's file system has no fsync. */
class SyncingFileSystem extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const initialised = await super.init(...args);
    initialised.emscriptenOpts.preRun?.push((module) => {
      (module as unknown as EmscriptenModule).NODEFS.stream_ops.fsync = ({ nfd }) => {
        if (nfd !== undefined) fs.fsyncSync(nfd);
        return 0;
      };
    });
    return initialised;
  }
}

/** Opens the database in `folder`. A new one starts from `emptyCopy`, in a fraction of initdb's time and memory. */
export async function openDurablePglite(folder: string, emptyCopy: string): Promise<PGlite> {
  // Only a start that was killed while unpacking leaves this marker, and then nothing was ever stored.
  const unpacking = `${folder}.unpacking`;
  if (fs.existsSync(unpacking) || !fs.existsSync(folder) || fs.readdirSync(folder).length === 0) {
    fs.writeFileSync(unpacking, '');
    await unpack(emptyCopy, folder);
    fs.rmSync(unpacking);
    // So that a power cut cannot bring the marker back over real data.
    await flush(dirname(folder));
  } else if (!fs.existsSync(join(folder, 'PG_VERSION'))) {
    // PGlite would make an empty database over whatever is there.
    throw new UserError(
      `The database in ${folder} has lost its PG_VERSION file, and was left untouched. Put the file back, or move that folder aside and use leeway restore.`,
    );
  }
  return PGlite.create({
    fs: new SyncingFileSystem(folder),
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      ...Object.entries(SETTINGS).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
    ],
  });
}

/** PGlite can unpack one too, but in memory that it never gives back. */
async function unpack(archive: string, folder: string): Promise<void> {
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder, { mode: 0o700 });
  extract({ file: archive, cwd: folder, sync: true, strict: true, preserveOwner: false, maxReadSize: 2 ** 14 });
  const paths = ['.', ...fs.readdirSync(folder, { recursive: true, encoding: 'utf8' })];
  await pLimit(FLUSHES_AT_ONCE).map(paths, (path) => flush(join(folder, path)));
}

async function flush(path: string): Promise<void> {
  const file = await fs.promises.open(path, 'r');
  await file.sync().finally(() => file.close());
}
