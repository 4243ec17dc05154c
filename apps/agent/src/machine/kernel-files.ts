import { readFileSync } from 'node:fs';

export const MIB = 1024 * 1024;

/** Empty where the kernel does not offer the file, or the process it described has gone. */
export function kernelFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** The number on a line such as `inactive_file 4096` or `RssAnon:  12 kB`, and 0 without one. */
export function counter(text: string, name: string): number {
  return Number(new RegExp(`^${name}:?\\s+(\\d+)`, 'm').exec(text)?.[1] ?? 0);
}
