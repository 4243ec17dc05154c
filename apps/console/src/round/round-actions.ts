import { RefreshCw } from 'lucide-react';
import { hub } from '../hub/client.js';
import { refresh } from '../hub/queries.js';
import type { Action } from '../ui/action.js';
import { showToast } from '../ui/toasts.js';
import { count } from '../words.js';

export const RUN_ROUND: Action = {
  label: 'Run a round',
  icon: RefreshCw,
  async run() {
    const { length } = (await hub.runRound()).attention;
    showToast('good', `The round is done: ${length > 0 ? count(length, 'thing') : 'nothing'} to attend to.`);
    await refresh('round');
  },
};
