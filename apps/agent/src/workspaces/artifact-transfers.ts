import { setTimeout as sleep } from 'node:timers/promises';
import { HubClient, HubRefusal } from '@leeway/client';
import { downloadArtifact, uploadArtifact } from '@leeway/client/artifacts';
import { Unreachable } from '@leeway/client/connection-errors';
import { nodeTransport } from '@leeway/client/node-transport';
import { Injectable } from '@nestjs/common';
import { Uplink } from '../uplink/uplink.js';

const RETRY_MS = 1000;

/** The hub is away or in trouble, which says nothing of what was sent or asked for. */
export function isPassing(error: unknown): boolean {
  if (error instanceof HubRefusal) return error.problem.status >= 500 || [401, 429].includes(error.problem.status);
  return error instanceof Unreachable;
}

/** Over REST and not the socket, whose small messages must not wait behind a large bundle. */
@Injectable()
export class ArtifactTransfers {
  constructor(private readonly uplink: Uplink) {}

  upload(bytes: Buffer): Promise<string> {
    return uploadArtifact(this.hub, bytes);
  }

  /** Waits out a hub that is away, until the attempt is ended. */
  async download(id: string, signal: AbortSignal): Promise<Buffer> {
    for (;;) {
      try {
        return await downloadArtifact(this.hub, id);
      } catch (error) {
        if (!isPassing(error)) throw error;
        await sleep(RETRY_MS, null, { signal });
      }
    }
  }

  private get hub(): HubClient {
    const { link, status } = this.uplink;
    if (!link) throw new Unreachable(status.words);
    return new HubClient(nodeTransport(link));
  }
}
