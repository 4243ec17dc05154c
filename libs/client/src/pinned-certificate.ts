import { X509Certificate } from 'node:crypto';
import type { ConnectionOptions } from 'node:tls';

/** TLS options that trust this one certificate, under whatever name or address it is reached. */
export function trustOnly(certificate: string): ConnectionOptions {
  const pinned = new X509Certificate(certificate).raw;
  return {
    ca: certificate,
    allowPartialTrustChain: true,
    checkServerIdentity: (_host, offered) =>
      offered.raw.equals(pinned)
        ? undefined
        : Object.assign(new Error('another certificate'), { code: 'CERT_CHANGED' }),
  };
}
