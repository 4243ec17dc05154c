import type { FleetEvents } from '@leeway/protocol';
import { SECOND_MS } from '@leeway/protocol/durations';
import { io, type Socket } from 'socket.io-client';
import { createStore } from '../store.js';
import { askingOnce } from './client.js';
import { applyEvents } from './live-updates.js';
import { meQuery, queryClient } from './queries.js';
import { NoHubAnswer } from './request.js';

export type FleetSocket = Socket<{ [Name in keyof FleetEvents]: (event: FleetEvents[Name]) => void }>;

export const connection = createStore<'connecting' | 'live' | 'lost'>('connecting');

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 8 * SECOND_MS;
/** A frozen hub keeps its socket open, and socket.io takes most of a minute to notice. */
const PULSE_EVERY_MS = 3 * SECOND_MS;
const PULSE_DEADLINE_MS = 6 * SECOND_MS;

/** Follows the fleet until the returned function is called. */
export function connect(token: string): () => void {
  // socket.io's own retry gives up after a refusal or a disconnect by the hub.
  const socket: FleetSocket = io('/events', {
    transports: ['websocket'],
    auth: { token },
    reconnection: false,
    forceNew: true,
    timeout: 5 * SECOND_MS,
  });
  const stopApplying = applyEvents(socket);
  let failures = 0;
  let retry: ReturnType<typeof setTimeout> | undefined;

  function retryLater(): void {
    connection.set('lost');
    // If the token was the trouble, this is refused too, which signs the browser out.
    void queryClient.refetchQueries(meQuery);
    const pauseMs = Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS);
    clearTimeout(retry);
    retry = setTimeout(() => socket.connect(), pauseMs * (0.5 + Math.random() / 2));
  }

  async function takePulse(): Promise<void> {
    if (document.hidden || !socket.connected) return;
    const { id } = socket;
    const failure: unknown = await askingOnce(PULSE_DEADLINE_MS)
      .whoAmI()
      .catch((error: unknown) => error);
    if (failure instanceof NoHubAnswer && socket.id === id) socket.disconnect();
  }

  const pulse = setInterval(() => void takePulse(), PULSE_EVERY_MS);
  socket.on('connect_error', retryLater);
  socket.on('disconnect', retryLater);
  socket.on('connect', () => {
    // Nothing replays the events that were missed.
    if (connection.get() === 'lost') void queryClient.invalidateQueries();
    failures = 0;
    connection.set('live');
  });

  return () => {
    clearTimeout(retry);
    clearInterval(pulse);
    stopApplying();
    socket.off().disconnect();
    connection.set('connecting');
  };
}
