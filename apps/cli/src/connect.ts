import { HubClient } from '@leeway/client';
import { findHub } from '@leeway/client/find-hub';
import { nodeTransport } from '@leeway/client/node-transport';

export async function connect(): Promise<HubClient> {
  return new HubClient(nodeTransport(await findHub(process.env)));
}
