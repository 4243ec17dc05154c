import { localNetworkAdvice } from '@leeway/client/connection-errors';
import type { MachineLink } from '@leeway/home/credentials';
import type { LinkStatus, Problem } from '@leeway/protocol';

const FIRST_RETRY_MS = 250;
/** Short enough that a whole fleet is back within seconds of its hub, and spread across that time. */
const LONGEST_RETRY_MS = 4000;
const REFUSED_RETRY_MS = 30_000;

export const UNLINKED: LinkStatus = {
  state: 'unlinked',
  words: 'This machine is not linked to a hub. Run leeway link on the hub, and paste its command here.',
};

export function unreachable(url: string, cause: string): LinkStatus {
  return {
    state: 'unreachable',
    words: `The hub at ${url} cannot be reached (${cause}).${localNetworkAdvice(cause)} Tasks here carry on. If it has moved: leeway join ADDRESS --moved`,
  };
}

export function copied(name: string): LinkStatus {
  return {
    state: 'copied',
    words:
      `This home is a copy of ${name}'s, or an earlier state of it, so it starts no task. Run leeway link on the hub, ` +
      `and paste its command here with a new --name. If it replaces ${name}, run leeway machines remove ${name} first.`,
  };
}

interface HandshakeError extends Error {
  /** The hub's refusal. */
  data?: Partial<Problem>;
  /** The network's error. */
  description?: { message?: string };
}

export function failedHandshake(
  { url, name }: MachineLink,
  { data, description, message }: HandshakeError,
): LinkStatus {
  switch (data?.code) {
    case 'unauthorized':
    case 'forbidden':
      return {
        state: 'revoked',
        words: `The hub at ${url} no longer accepts this machine. Run leeway link there, and paste its command here.`,
      };
    case 'link_in_use':
      return copied(name);
    case 'protocol_mismatch':
      return { state: 'mismatched', words: data.detail ?? message };
    default:
      return unreachable(url, data?.detail ?? (description?.message || message));
  }
}

/** `chance` is from 0 to 1. A refused machine keeps asking, slowly: the hub may be restored or upgraded. */
export function retryDelayMs({ state }: LinkStatus, failures: number, chance: number): number {
  const refused = state === 'revoked' || state === 'mismatched';
  const longestMs = refused ? REFUSED_RETRY_MS : Math.min(LONGEST_RETRY_MS, FIRST_RETRY_MS * 2 ** failures);
  return longestMs * (0.25 + 0.75 * chance);
}
