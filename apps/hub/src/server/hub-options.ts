import type { HomePaths } from '@leeway/home/paths';
import { UserError } from '@leeway/home/user-error';
import type { Logger } from 'pino';
import type { Clock } from '../platform/clock.js';
import type { HubConfig } from '../platform/hub-config.js';
import { isLoopback } from '../platform/addresses.js';
import { ownersTlsIdentity, ownTlsIdentity, type TlsIdentity } from './tls.js';

const SHORTEST_EXPOSED_TOKEN = 16;

export interface HubOptions {
  paths: HomePaths;
  /** Read for LEEWAY_OWNER_TOKEN, LEEWAY_DATABASE_URL and LEEWAY_REDIS_URL. */
  env: NodeJS.ProcessEnv;
  /** The built bundle's folder, with the migrations and the console. */
  assetsFolder: string;
  logger: Logger;
  host: string;
  port: number;
  tlsCert?: string;
  tlsKey?: string;
  plainHttp?: boolean;
  publicUrl?: string;
  allowedHosts?: string[];
  simulated?: boolean;
  clock?: Clock;
}

export function checkOptions({ env, host, tlsCert, tlsKey, plainHttp, publicUrl }: HubOptions): void {
  if (!env.LEEWAY_DATABASE_URL !== !env.LEEWAY_REDIS_URL) {
    throw new UserError('Set both LEEWAY_DATABASE_URL and LEEWAY_REDIS_URL, or neither for the embedded database.');
  }
  if (!tlsCert !== !tlsKey) throw new UserError('Pass --tls-cert and --tls-key together.');
  if (tlsCert && plainHttp) throw new UserError('Pass either --plain-http or a certificate, not both.');
  if (publicUrl && !(/^https?:\/\/[^/]+\/?$/.test(publicUrl) && URL.canParse(publicUrl))) {
    throw new UserError('--public-url must be an address with no path, such as https://leeway.example.com.');
  }
  const token = env.LEEWAY_OWNER_TOKEN;
  if (token && !/^[!-~]+$/.test(token)) {
    throw new UserError('LEEWAY_OWNER_TOKEN travels in a header, so it must be ASCII without spaces.');
  }
  if (token && token.length < SHORTEST_EXPOSED_TOKEN && (publicUrl ?? !isLoopback(host))) {
    throw new UserError(
      `LEEWAY_OWNER_TOKEN needs ${SHORTEST_EXPOSED_TOKEN} characters or more on a hub that others can reach.`,
    );
  }
}

export async function configure(options: HubOptions): Promise<{ config: HubConfig; tls: TlsIdentity | null }> {
  const { host, tlsCert, tlsKey } = options;
  const loopbackOnly = isLoopback(host);
  const owners = tlsCert && tlsKey ? ownersTlsIdentity(tlsCert, tlsKey) : null;
  const own = owners || loopbackOnly || options.plainHttp ? null : await ownTlsIdentity(options.paths.hubFolder);
  const tls = owners ?? own;
  const config: HubConfig = {
    host,
    loopbackOnly,
    scheme: tls ? 'https' : 'http',
    ownCertificate: own?.cert ?? null,
    publicUrl: options.publicUrl ? new URL(options.publicUrl).origin : null,
    allowedHosts: options.allowedHosts ?? [],
    redisUrl: options.env.LEEWAY_REDIS_URL || null,
    folder: options.paths.hubFolder,
    assetsFolder: options.assetsFolder,
    simulated: options.simulated ?? false,
  };
  return { config, tls };
}
