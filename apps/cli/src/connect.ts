import { HubClient } from '@leeway/client';
import { findHub } from '@leeway/client/find-hub';
import { type HubAddress, nodeTransport } from '@leeway/client/node-transport';
import { withProgress } from './terminal/progress.js';

export function clientFor(address: HubAddress): HubClient {
  const send = nodeTransport(address);
  // A request that asks to be held is slow by design, and its caller says what it waits for.
  return new HubClient((request) =>
    request.path.includes('waitSeconds=') ? send(request) : withProgress('Waiting for the hub', () => send(request)),
  );
}

export async function connect(): Promise<HubClient> {
  return clientFor(await findHub(process.env));
}
