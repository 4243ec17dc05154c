import { DAY_MS } from '@leeway/protocol/durations';
import { Check } from 'lucide-react';
import { createSavedStore, createStore, useStore } from '../store.js';
import type { Action } from '../ui/action.js';

/** It moves only when the person says so: a reload or a passing glance loses no news. */
const lastLook = createSavedStore('leeway.last-look');
const BEFORE_FIRST_LOOK = new Date(Date.now() - DAY_MS).toISOString();

/** How far the digest on screen goes, while one is. */
export const shownUntil = createStore<string | null>(null);

export function useLastLook(): string {
  return useStore(lastLook) ?? BEFORE_FIRST_LOOK;
}

/** Up to `until` and not to now: what has ended since was never on screen. */
export function markAsSeen(until: string): Action {
  return { label: 'Mark as seen', icon: Check, run: () => lastLook.set(until) };
}
