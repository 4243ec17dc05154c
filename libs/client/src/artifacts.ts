import { createHash } from 'node:crypto';
import { UserError } from '@leeway/home/user-error';
import { LIMITS } from '@leeway/protocol/limits';
import type { HubClient } from './hub-client.js';

export function artifactIdOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}

/** Goes on from wherever the hub's copy ends, so what it already has is not sent again. Answers with the id. */
export async function uploadArtifact(hub: HubClient, bytes: Buffer): Promise<string> {
  const id = artifactIdOf(bytes);
  for (let offset = 0; offset < bytes.length;) {
    const data = bytes.toString('base64', offset, offset + LIMITS.artifactChunkBytes);
    offset = (await hub.putArtifact(id, { bytes: bytes.length, offset, data })).nextOffset;
  }
  return id;
}

export async function downloadArtifact(hub: HubClient, id: string): Promise<Buffer> {
  const parts: Buffer[] = [];
  for (let offset = 0, total = 1; offset < total;) {
    const { bytes, data } = await hub.artifact(id, { offset });
    const part = Buffer.from(data, 'base64');
    if (part.length === 0) break;
    parts.push(part);
    [offset, total] = [offset + part.length, bytes];
  }
  const whole = Buffer.concat(parts);
  if (artifactIdOf(whole) !== id) throw new UserError(`The hub's copy of the bundle or patch ${id} is damaged.`);
  return whole;
}
