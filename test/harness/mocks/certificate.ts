import { generate } from 'selfsigned';

/** A throwaway authority, and its certificate for loopback and these names. Codex refuses a self-signed one. */
export async function throwawayCertificate(hosts: string[]): Promise<{ authority: string; cert: string; key: string }> {
  const options = { keyType: 'ec', algorithm: 'sha256', notBeforeDate: new Date(Date.now() - 3600_000) } as const;
  const authority = await generate([{ name: 'commonName', value: 'Leeway test authority' }], {
    ...options,
    extensions: [
      { name: 'basicConstraints', cA: true, critical: true },
      { name: 'keyUsage', keyCertSign: true, critical: true },
    ],
  });
  const altNames = [{ type: 7 as const, ip: '127.0.0.1' }, ...hosts.map((value) => ({ type: 2 as const, value }))];
  const leaf = await generate([{ name: 'commonName', value: 'Vendor mock' }], {
    ...options,
    ca: { key: authority.private, cert: authority.cert },
    extensions: [
      { name: 'extKeyUsage', serverAuth: true },
      { name: 'subjectAltName', altNames },
    ],
  });
  return { authority: authority.cert, cert: leaf.cert, key: leaf.private };
}
