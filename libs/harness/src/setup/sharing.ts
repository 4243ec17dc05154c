import { existsSync } from 'node:fs';
import { symlink } from 'node:fs/promises';
import { join } from 'node:path';

/** Linked, so that a later edit reaches every profile. Answers with those that were there to link. */
export async function linkEach(names: readonly string[], from: string, to: string): Promise<string[]> {
  const present = names.filter((name) => existsSync(join(from, name)) && !existsSync(join(to, name)));
  await Promise.all(present.map((name) => symlink(join(from, name), join(to, name))));
  return present;
}

export function without<Value>(
  entries: Record<string, Value>,
  isLeftOut: (key: string) => boolean,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(entries).filter(([key]) => !isLeftOut(key)));
}
