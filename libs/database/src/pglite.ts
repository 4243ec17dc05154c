import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';
import fs from 'node:fs';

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
  const isNew = fs.existsSync(unpacking) || !fs.existsSync(folder);
  if (isNew) {
    fs.writeFileSync(unpacking, '');
    fs.rmSync(folder, { recursive: true, force: true });
  }
  const pglite = await PGlite.create({
    fs: new SyncingFileSystem(folder),
    loadDataDir: isNew ? new Blob([fs.readFileSync(emptyCopy)], { type: 'application/gzip' }) : undefined,
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      ...Object.entries(SETTINGS).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
    ],
  });
  if (isNew) {
    fs.rmSync(unpacking);
    syncFolder(`${folder}/..`);
  }
  return pglite;
}

/** So that a power cut cannot bring the marker back over real data. */
function syncFolder(folder: string): void {
  const descriptor = fs.openSync(folder, 'r');
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}
