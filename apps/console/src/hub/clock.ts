import { SECOND_MS } from '@leeway/protocol/durations';
import { useSyncExternalStore } from 'react';
import { createStore } from '../store.js';

let hubAheadMs = 0;
const tick = createStore(Date.now());
setInterval(() => tick.set(hubNowMs()), SECOND_MS);

/** Every time on a page is the hub's, so a browser with a wrong clock still counts down truly. */
export function hubNowMs(): number {
  return Date.now() + hubAheadMs;
}

export function setClock(hubNow: string): void {
  hubAheadMs = Date.parse(hubNow) - Date.now();
  tick.set(hubNowMs());
}

/** Words that depend on the time. The component draws again only when they change. */
export function useTimedWords(wordsAt: (nowMs: number) => string): string {
  return useSyncExternalStore(tick.subscribe, () => wordsAt(tick.get()));
}

export function useHasPassed(at: string): boolean {
  return useSyncExternalStore(tick.subscribe, () => tick.get() >= Date.parse(at));
}
