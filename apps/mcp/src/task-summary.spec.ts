import { MINUTE_MS } from '@leeway/protocol';
import { summarise } from './task-summary.js';

const since = new Date(Date.now() - 120 * MINUTE_MS).toISOString();

it.each([
  [{ state: 'running', words: null, since: null }, undefined, undefined],
  [
    { state: 'unheard', words: 'mini is not connected', since },
    'unheard',
    'mini is not connected · last heard 2 h ago',
  ],
  [
    { state: 'stopping', words: 'Stops when mini is heard from', since },
    'stopping',
    'Stops when mini is heard from · last heard 2 h ago',
  ],
  [{ state: 'stopping', words: 'Waiting for mini to end it', since: null }, 'stopping', 'Waiting for mini to end it'],
])('says what the status of a running task would hide (%#)', (condition, shown, reason) => {
  const task = { id: 'a', title: 'Fix it', status: 'running', machine: 'mini' };
  expect(summarise({ ...task, condition, waiting: null, reason: null })).toEqual({ ...task, condition: shown, reason });
});
