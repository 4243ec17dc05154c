import { Agent } from 'node:https';
import { trustOnly } from '@leeway/client/pinned-certificate';
import type { Credentials } from '@leeway/home/credentials';
import { AGENT_PROTOCOL_VERSION, type AgentHandshake } from '@leeway/protocol';
import { io, type Socket } from 'socket.io-client';

const HANDSHAKE_DEADLINE_MS = 10_000;

/** One try at a connection. socket.io's own retry gives up on a refusal, and replays what was sent offline. */
export function openHubSocket(
  { url, token, certificate }: Credentials,
  identity: Omit<AgentHandshake, 'protocol'>,
): Socket {
  const pinned = certificate && url.startsWith('https:') && trustOnly(certificate);
  return io(new URL('/agents', url).href, {
    transports: ['websocket'],
    reconnection: false,
    forceNew: true,
    timeout: HANDSHAKE_DEADLINE_MS,
    auth: { token, protocol: AGENT_PROTOCOL_VERSION, ...identity },
    // socket.io types this option for browsers, and hands it to `ws` as it is.
    ...(pinned && { agent: new Agent(pinned) as unknown as string }),
  });
}
