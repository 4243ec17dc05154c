import { writePrivateJson } from '@leeway/home/private-file';
import { UserError } from '@leeway/home/user-error';
import { DAY_MS } from '@leeway/protocol';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSecureContext } from 'node:tls';
import { LOOPBACK_NAMES, ownNames } from '../platform/addresses.js';
import { OWN_TLS_FILE } from '../platform/hub-files.js';

export interface TlsIdentity {
  cert: string;
  key: string;
}

/** Machines pin it when they join, so a new one would cut them all off. */
const OWN_CERTIFICATE_DAYS = 20 * 365;

export function ownersTlsIdentity(certificateFile: string, keyFile: string): TlsIdentity {
  try {
    const identity = { cert: readFileSync(certificateFile, 'utf8'), key: readFileSync(keyFile, 'utf8') };
    createSecureContext(identity);
    return identity;
  } catch (cause) {
    const { message } = cause as Error;
    throw new UserError(`--tls-cert and --tls-key must name a matching pair of PEM files (${message}).`, { cause });
  }
}

/** The hub's own certificate, made on first use. */
export async function ownTlsIdentity(hubFolder: string): Promise<TlsIdentity> {
  const file = join(hubFolder, OWN_TLS_FILE);
  if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8')) as TlsIdentity;

  const { default: selfsigned } = await import('selfsigned');
  const altNames = [...LOOPBACK_NAMES, ...ownNames()].map((name) =>
    /^(\[.*\]|[\d.]+)$/.test(name)
      ? { type: 7 as const, ip: name.replace(/[[\]]/g, '') }
      : { type: 2 as const, value: name },
  );
  const made = await selfsigned.generate([{ name: 'commonName', value: 'Leeway hub' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    // A machine whose clock is behind must not find it too new.
    notBeforeDate: new Date(Date.now() - 7 * DAY_MS),
    notAfterDate: new Date(Date.now() + OWN_CERTIFICATE_DAYS * DAY_MS),
    extensions: [
      { name: 'basicConstraints', cA: false },
      { name: 'extKeyUsage', serverAuth: true },
      { name: 'subjectAltName', altNames },
    ],
  });
  const identity = { cert: made.cert, key: made.private };
  await writePrivateJson(file, identity);
  return identity;
}
