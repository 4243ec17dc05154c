import type { Problem } from '@leeway/protocol';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { connectionError, notAHub } from './connection-errors.js';
import { type HubAddress, openRequest, parseHubUrl } from './node-transport.js';
import { HubRefusal } from './transport.js';

/** The hub's backup as it arrives. It has no deadline, since a large one takes a while to begin. */
export async function downloadBackup({ url, token = '', certificate }: HubAddress): Promise<IncomingMessage> {
  const target = new URL('/v1/backup', parseHubUrl(url));
  const request = await openRequest(
    target,
    { headers: { authorization: `Bearer ${token}` }, agent: false },
    certificate,
  );
  const [response] = (await once(request.end(), 'response').catch((cause: unknown) => {
    throw connectionError(cause as NodeJS.ErrnoException, target, certificate !== undefined);
  })) as [IncomingMessage];
  const type = response.headers['content-type'] ?? '';
  if (type === 'application/gzip') return response;
  if (type.startsWith('application/problem+json')) throw new HubRefusal((await json(response)) as Problem);
  response.destroy();
  throw notAHub(target);
}
