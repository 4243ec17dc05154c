import { closeSync, openSync, readSync, statSync } from 'node:fs';

export function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}

/** Empty past the end of the file, or if there is no file yet. */
export function readBytes(file: string, offset: number, most: number): Buffer {
  const buffer = Buffer.alloc(Math.max(0, Math.min(most, sizeOf(file) - offset)));
  if (buffer.length === 0) return buffer;
  const descriptor = openSync(file, 'r');
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, offset));
  } finally {
    closeSync(descriptor);
  }
}
