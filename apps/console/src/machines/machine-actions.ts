import type { Machine } from '@leeway/protocol';
import { Pause, Play, Trash2 } from 'lucide-react';
import { hub } from '../hub/client.js';
import { refresh } from '../hub/queries.js';
import type { Action } from '../ui/action.js';
import { askFirst } from '../ui/dialog.js';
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

export function removeMachine({ id, name, status }: Machine): Action | null {
  if (status === 'revoked') return null;
  return {
    label: 'Remove',
    subject: name,
    icon: Trash2,
    run: () =>
      askFirst({
        question: `Remove ${name}?`,
        consequence: 'It is cut off at once, and its token stops working. To bring it back, link it again.',
        label: 'Remove the machine',
        run: () => hub.removeMachine(id).then(() => refresh('machines', 'accounts')),
      }),
  };
}
