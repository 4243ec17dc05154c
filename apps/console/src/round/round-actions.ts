import { DAY_MS } from '@leeway/protocol/durations';
import { Check, RefreshCw } from 'lucide-react';
import { hub } from '../hub/client.js';
import { hubNowMs } from '../hub/clock.js';
import { refresh } from '../hub/queries.js';
import { createSavedStore, useStore } from '../store.js';
import type { Action } from '../ui/action.js';
import { showToast } from '../ui/toasts.js';
import { count } from '../words.js';

/** It moves only when the person says so: a reload or a passing glance loses no news. */
const lastLook = createSavedStore('leeway.last-look');
const BEFORE_FIRST_LOOK = new Date(Date.now() - DAY_MS).toISOString();

export function useLastLook(): string {
  return useStore(lastLook) ?? BEFORE_FIRST_LOOK;
}

export const MARK_AS_SEEN: Action = {
  label: 'Mark as seen',
  icon: Check,
  run: () => lastLook.set(new Date(hubNowMs()).toISOString()),
};

export const RUN_ROUND: Action = {
  label: 'Run a round',
  icon: RefreshCw,
  async run() {
    const { atRisk } = await hub.runRound();
    const accounts = new Set(atRisk.map(({ accountId }) => accountId)).size;
    showToast('good', `The round is done: ${accounts > 0 ? count(accounts, 'account') : 'no account'} at risk.`);
    await refresh('round');
  },
};
