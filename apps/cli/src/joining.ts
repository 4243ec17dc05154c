import { HubRefusal } from '@leeway/client';
import { connectionError } from '@leeway/client/connection-errors';
import { type HubAddress, parseHubUrl } from '@leeway/client/node-transport';
import { type MachineLink, readMachineLink } from '@leeway/home/credentials';
import type { HomePaths } from '@leeway/home/paths';
import { writePrivateJson } from '@leeway/home/private-file';
import { UserError } from '@leeway/home/user-error';
import { createHash, type X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { isIP } from 'node:net';
import { connect } from 'node:tls';
import { urlToHttpOptions } from 'node:url';
import { clientFor } from './connect.js';

const HANDSHAKE_MS = 15_000;

/** Nothing is sent on this connection, so the certificate need not be trusted yet. */
async function offeredCertificate(url: URL): Promise<X509Certificate | undefined> {
  const host = urlToHttpOptions(url).hostname ?? '';
  const socket = connect({
    host,
    port: Number(url.port || 443),
    servername: isIP(host) ? undefined : host,
    rejectUnauthorized: false,
  });
  socket.setTimeout(HANDSHAKE_MS, () => socket.destroy(Object.assign(new Error('timed out'), { code: 'ETIMEDOUT' })));
  try {
    await once(socket, 'secureConnect');
    return socket.getPeerX509Certificate();
  } catch (cause) {
    throw connectionError(cause as NodeJS.ErrnoException, url, false);
  } finally {
    socket.destroy();
  }
}

/** A key that ends in a fingerprint is sent only to the holder of that certificate. */
export async function verifiedAddress(written: string, key: string): Promise<HubAddress> {
  const url = parseHubUrl(written);
  const [, fingerprint] = key.split('.');
  if (fingerprint === undefined) return { url: url.origin };
  if (url.protocol !== 'https:')
    throw new UserError('This key is for a hub that serves TLS, so its address starts with https://.');
  const certificate = await offeredCertificate(url);
  if (!certificate || createHash('sha256').update(certificate.raw).digest('base64url') !== fingerprint) {
    throw new UserError(
      `The certificate of ${url.origin} is not the one that this key names, so the key was not sent. Check that the whole command was copied.`,
    );
  }
  return { url: url.origin, certificate: certificate.toString() };
}

export async function joinHub(
  { url, certificate }: HubAddress,
  key: string,
  name: string,
  paths: HomePaths,
): Promise<MachineLink> {
  const joined = await clientFor({ url, certificate }).join({ key, name });
  const link: MachineLink = { url, token: joined.token, certificate, machineId: joined.id, name: joined.name };
  await writePrivateJson(paths.link, link);
  return link;
}

/** The same machine, with its work, at its hub's new address. Without a key, it trusts the certificate that it did. */
export async function followHub(written: string, key: string | undefined, paths: HomePaths): Promise<MachineLink> {
  const link = readMachineLink(paths.link);
  if (!link)
    throw new UserError('This machine is not linked yet. Run leeway link on the hub, and paste its command here.');
  const { url, certificate } = key
    ? await verifiedAddress(written, key)
    : { url: parseHubUrl(written).origin, certificate: link.certificate };
  const moved = { ...link, url, certificate };
  await clientFor(moved)
    .whoAmI()
    .catch((cause: unknown) => {
      if (!(cause instanceof HubRefusal && cause.problem.code === 'unauthorized')) throw cause;
      throw new UserError(`The hub at ${url} does not know ${link.name}, so the link was left as it was.`, { cause });
    });
  await writePrivateJson(paths.link, moved);
  return moved;
}
