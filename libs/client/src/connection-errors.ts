import { UserError } from '@leeway/home/user-error';

/** Nothing answered. Asking again later may succeed, as it does across a restart. */
export class Unreachable extends UserError {}

export function connectionError(cause: NodeJS.ErrnoException, url: URL, pinned: boolean): UserError {
  const { origin, hostname } = url;
  const code = cause.code ?? '';
  if (/CERT|SIGNATURE/.test(code)) {
    const sentence = pinned
      ? `${origin} does not show the certificate that this machine trusts. If the hub was replaced, link again with leeway link.`
      : `The certificate of ${origin} is not trusted (${cause.message}). Name its PEM file in NODE_EXTRA_CA_CERTS.`;
    return new UserError(sentence, { cause });
  }
  if (code === 'EPROTO' || code.startsWith('ERR_SSL') || code.startsWith('HPE_')) return notAHub(url);
  const sentences: Record<string, string> = {
    ECONNREFUSED: `No hub is running at ${origin}. Start it with leeway up.`,
    ENOTFOUND: `The name ${hostname} is not known on this network. Check the hub's address.`,
    ETIMEDOUT: `The hub at ${origin} did not answer in time. Check that it is running and can be reached.`,
  };
  const fallback = `The connection to ${origin} failed (${code || cause.message}). Check the hub's address, http or https included.`;
  return new Unreachable((sentences[code] ?? fallback) + localNetworkAdvice(code), { cause });
}

export function notAHub({ origin }: URL): UserError {
  return new UserError(`What answers at ${origin} is not a Leeway hub. Check the address, http or https included.`);
}

/** macOS refuses a program the local network by saying that there is no route. */
export function localNetworkAdvice(failure: string, platform = process.platform): string {
  if (platform !== 'darwin' || !failure.includes('EHOSTUNREACH')) return '';
  return ' macOS may be blocking it: allow node, or the terminal that runs Leeway, in System Settings > Privacy & Security > Local Network.';
}
