import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LEEWAY } from '../support/fleet-process.js';
import { scratchFolder } from '../support/scratch.js';

/** A real file system that a test can fill: a tmpfs in a namespace of its own, reached through its holder. */
export async function smallDisk(sizeMiB: number) {
  const mountPoint = scratchFolder();
  // It lasts until its stdin closes, so it cannot outlive the test.
  const script = 'mount -t tmpfs -o "size=$1m" tmpfs "$2" && echo mounted && exec cat';
  const holder = spawn(
    'unshare',
    ['--map-root-user', '--mount', 'sh', '-c', script, 'sh', String(sizeMiB), mountPoint],
    {
      stdio: ['pipe', 'pipe', 'inherit'],
    },
  );
  await once(holder.stdout, 'data');
  const folder = `/proc/${holder.pid}/root${mountPoint}`;
  const filler = join(folder, 'filler');
  return {
    folder,
    /** Its path inside the namespace. Git resolves every path, so it cannot go through the holder. */
    mountPoint,
    /** A `leeway.js` that runs inside the namespace. */
    leewayInside: () => launcherInto(holder.pid),
    fill: () => expect(() => writeFileSync(filler, Buffer.alloc(sizeMiB * 2 ** 20))).toThrow('ENOSPC'),
    free: () => rmSync(filler),
    remove: () => holder.stdin.end(),
  };
}

function launcherInto(pid: number): string {
  const file = join(scratchFolder(), 'leeway.mjs');
  const enter = ['--target', String(pid), '--user', '--mount', '--preserve-credentials'];
  // Entering a mount namespace resets the working folder.
  const args = JSON.stringify([...enter, 'sh', '-c', 'cd "$0" && exec "$@"']);
  writeFileSync(
    file,
    `import { spawnSync } from 'node:child_process';
    const leeway = [process.cwd(), process.execPath, ${JSON.stringify(LEEWAY)}, ...process.argv.slice(2)];
    process.exit(spawnSync('nsenter', [...${args}, ...leeway], { stdio: 'inherit' }).status ?? 1);`,
  );
  return file;
}
