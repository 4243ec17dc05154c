import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { copyFile, cp, mkdir, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';

/** Some people link several profiles to one folder of transcripts. */
async function isSameFile(one: string, other: string): Promise<boolean> {
  return (await realpath(one).catch(() => one)) === (await realpath(other).catch(() => other));
}

async function hashOfStart(file: string, bytes: number): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(file, { end: bytes - 1 }), hash);
  return hash.digest('hex');
}

/** A transcript only grows, so an earlier copy is the start of a later one. */
async function hasGoneItsOwnWay(target: string, source: string): Promise<boolean> {
  const size = (await stat(target).catch(() => null))?.size ?? 0;
  return size > 0 && (await hashOfStart(target, size)) !== (await hashOfStart(source, size));
}

/** Whole or not at all. A copy at the target that holds turns of its own is kept beside it. */
export async function copyTranscript(source: string, target: string): Promise<void> {
  if (await isSameFile(source, target)) return;
  const partial = `${target}.${process.pid}.partial`;
  await mkdir(dirname(target), { recursive: true, mode: 0o700 });
  try {
    await cp(source, partial, { preserveTimestamps: true, dereference: true });
    if (await hasGoneItsOwnWay(target, source)) await copyFile(target, `${target}.before-${Date.now()}`);
    await rename(partial, target);
  } finally {
    await rm(partial, { force: true });
  }
}
