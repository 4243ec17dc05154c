import 'reflect-metadata';
import { type Credentials, readCredentials } from '@leeway/home/credentials';
import { writePrivateJson } from '@leeway/home/private-file';
import { UserError } from '@leeway/home/user-error';
import type { INestApplication } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { AddressInfo } from 'node:net';
import { Tokens } from './access/tokens.service.js';
import { Clock } from './platform/clock.js';
import { RedisConnections } from './platform/redis.js';
import { urlForThisMachine } from './platform/addresses.js';
import { createApp } from './server/create-app.js';
import { checkOptions, configure, type HubOptions } from './server/hub-options.js';
import { openStorage } from './server/open-storage.js';
import { upgradeStorage } from './server/upgrade-storage.js';

export { restoreHub } from './server/restore.js';
export type { HubOptions };

export interface RunningHub {
  url: string;
  /** The owner's, as saved for clients on this machine. */
  credentials: Credentials;
  app: INestApplication;
  /** Settles with why if the embedded database has stopped. The process must then exit: nothing more will answer. */
  crashed: Promise<string>;
  stop(): Promise<void>;
}

export async function startHub(options: HubOptions): Promise<RunningHub> {
  checkOptions(options);
  const storage = await openStorage(options);
  let app: NestFastifyApplication | undefined;
  const stop = async (): Promise<void> => {
    if (app) await close(app);
    await storage.close();
  };
  try {
    await upgradeStorage(storage, options);
    const { config, tls } = await configure(options);
    const redis = new RedisConnections(config);
    await redis.connect();
    app = await createApp({ config, storage, redis, clock: options.clock ?? new Clock() }, tls, options.logger);

    // Before listening, so that the first request already finds it.
    const saved = readCredentials(options.paths.localHub)?.token;
    const token = await app.get(Tokens).ownerToken(options.env.LEEWAY_OWNER_TOKEN, saved);
    const url = urlForThisMachine(config, await listen(app, options));
    const credentials = { url, token, certificate: tls?.cert };
    await writePrivateJson(options.paths.localHub, credentials);
    return { url, credentials, app, crashed: storage.crashed, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

const REQUEST_GRACE_MS = 2000;

/** Closing waits for every open request, and a client that has stalled would keep the hub from ever stopping. */
async function close(app: NestFastifyApplication): Promise<void> {
  const cutOff = setInterval(() => app.getHttpServer().closeAllConnections(), REQUEST_GRACE_MS);
  await app.close().finally(() => clearInterval(cutOff));
}

const LISTEN_FIXES: Record<string, (options: HubOptions) => string> = {
  EADDRINUSE: ({ port }) => `Port ${port} is in use: stop what has it, or pass another --port.`,
  EACCES: ({ port }) => `Port ${port} needs more rights than you have: pass a --port above 1023.`,
  EADDRNOTAVAIL: ({ host }) => `${host} is not an address of this machine: pass one that is, or --host 0.0.0.0.`,
  ENOTFOUND: ({ host }) => `${host} is not a known host name: pass an address, or --host 0.0.0.0.`,
};

async function listen(app: NestFastifyApplication, options: HubOptions): Promise<number> {
  try {
    // A deep backlog, since a whole fleet knocks at once after a restart.
    await app.listen({ port: options.port, host: options.host, backlog: 4096 });
  } catch (cause) {
    const fix = LISTEN_FIXES[(cause as NodeJS.ErrnoException).code ?? ''];
    throw fix ? new UserError(fix(options), { cause }) : cause;
  }
  return (app.getHttpServer().address() as AddressInfo).port;
}
