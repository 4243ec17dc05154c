import { writePrivateJson } from '@leeway/home/private-file';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const OWN_TLS_FILE = 'tls.json';

/** Linked machines pin the hub's own certificate, so a hub restored without it could reach none of them. */
export function readHubFiles(hubFolder: string): Record<string, string> {
  const file = join(hubFolder, OWN_TLS_FILE);
  return existsSync(file) ? { [OWN_TLS_FILE]: readFileSync(file, 'utf8') } : {};
}

export async function restoreHubFiles(hubFolder: string, files: Record<string, string>): Promise<void> {
  const identity = files[OWN_TLS_FILE];
  if (identity) await writePrivateJson(join(hubFolder, OWN_TLS_FILE), JSON.parse(identity));
}
