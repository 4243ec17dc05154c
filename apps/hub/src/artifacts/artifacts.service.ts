import { createHash } from 'node:crypto';
import { Database } from '@leeway/database';
import { type ArtifactChunk, type ArtifactReceipt, DAY_MS, LIMITS } from '@leeway/protocol';
import { Injectable } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { invalidField, Refusal } from '../platform/refusal.js';

/** How long an upload is kept for a task to name it. */
const UNCLAIMED_MS = DAY_MS;

/** Bundles and patches. They are rows, like logs, so that every hub serves them and a backup holds them. */
@Injectable()
export class Artifacts {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** Keeps only a chunk that follows on from what is held, so any number of senders may repeat or resume. */
  async put(id: string, { bytes, offset, data }: ArtifactChunk): Promise<ArtifactReceipt> {
    if (bytes > LIMITS.bundleBytes) {
      throw new Refusal('too_large', `A bundle may have at most ${LIMITS.bundleBytes} bytes, and this has ${bytes}.`);
    }
    const chunk = new Uint8Array(Buffer.from(data, 'base64'));
    const endOffset = offset + chunk.length;
    if (chunk.length === 0 || endOffset > bytes) throw invalidField('data', 'must be a part of the artifact');
    // Most come in one chunk, and those need not be read back.
    const verified = chunk.length === bytes && createHash('sha256').update(chunk).digest('hex') === id;
    const sentAt = new Date(this.clock.nowMs());
    const artifact = await this.database.$transaction(async (tx) => {
      // The write takes the row's lock.
      const row = await tx.artifact.upsert({ where: { id }, create: { id, bytes, sentAt }, update: { sentAt } });
      if (row.storedBytes !== offset || row.bytes !== bytes) return row;
      await tx.artifactChunk.createMany({ data: { artifactId: id, endOffset, bytes: chunk } });
      return tx.artifact.update({ where: { id }, data: { storedBytes: endOffset, verified } });
    });
    if (artifact.verified) return { nextOffset: artifact.bytes };
    if (artifact.bytes !== bytes || artifact.storedBytes === bytes) await this.verify(id);
    return { nextOffset: artifact.storedBytes };
  }

  async chunk(id: string, offset: number): Promise<ArtifactChunk> {
    const { bytes } = await this.whole(id);
    const data = offset < bytes ? await this.bytesFrom(id, offset) : Buffer.alloc(0);
    return { bytes, offset, data: data.toString('base64') };
  }

  async read(id: string): Promise<Buffer> {
    await this.whole(id);
    const parts: Buffer[] = [];
    for await (const part of this.partsOf(id)) parts.push(part);
    return Buffer.concat(parts);
  }

  /** Deletes those that nothing names, once nobody can still be about to. */
  async forgetAllBut(named: () => Promise<ReadonlySet<string>>): Promise<void> {
    const old = { sentAt: { lt: new Date(this.clock.nowMs() - UNCLAIMED_MS) } };
    const candidates = await this.database.artifact.findMany({ where: old, select: { id: true } });
    const kept = candidates.length > 0 ? await named() : new Set();
    for (const { id } of candidates)
      if (!kept.has(id)) await this.database.artifact.deleteMany({ where: { id, ...old } });
  }

  private async whole(id: string): Promise<{ bytes: number }> {
    const artifact = await this.database.artifact.findFirst({ where: { id, verified: true } });
    if (!artifact) throw new Refusal('not_found', `The hub has no bundle or patch ${id}.`);
    return artifact;
  }

  /** Outside a transaction, so that hashing a large one holds up no other query. */
  private async verify(id: string): Promise<void> {
    const hash = createHash('sha256');
    for await (const part of this.partsOf(id)) hash.update(part);
    if (hash.digest('hex') === id) {
      await this.database.artifact.updateMany({ where: { id }, data: { verified: true } });
      return;
    }
    await this.database.artifact.deleteMany({ where: { id, verified: false } });
    throw invalidField('id', 'must be the SHA-256 of the bytes sent. Send them again from the start');
  }

  private async *partsOf(id: string): AsyncIterable<Buffer> {
    for (let offset = 0, part; (part = await this.bytesFrom(id, offset)).length > 0; offset += part.length) yield part;
  }

  private async bytesFrom(artifactId: string, offset: number): Promise<Buffer> {
    const chunk = await this.database.artifactChunk.findFirst({
      where: { artifactId, endOffset: { gt: offset } },
      orderBy: { endOffset: 'asc' },
    });
    return chunk ? Buffer.from(chunk.bytes).subarray(offset - chunk.endOffset) : Buffer.alloc(0);
  }
}
