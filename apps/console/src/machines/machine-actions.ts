import type { Machine } from '@leeway/protocol';
import { Pause, Play } from 'lucide-react';
import { hub } from '../hub/client.js';
import { refresh } from '../hub/queries.js';
import type { Action } from '../ui/action.js';
import { showToast } from '../ui/toasts.js';

export function drainOrResume({ id, name, status, draining }: Machine): Action | null {
  if (status === 'revoked') return null;
  return {
    label: draining ? 'Resume' : 'Drain',
    subject: name,
    icon: draining ? Play : Pause,
    async run() {
      await hub.changeMachine(id, { draining: !draining });
      showToast(
        'good',
        draining ? `${name} takes new work again.` : `${name} finishes what it runs, and takes no more.`,
      );
      await refresh('machines');
    },
  };
}
