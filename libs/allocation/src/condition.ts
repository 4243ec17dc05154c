import type { AccountCondition } from '@leeway/protocol';
import type { Standing } from './standing.js';

type State = AccountCondition['state'];

const CONDITIONS: Record<State, Omit<AccountCondition, 'state'>> = {
  ready: { label: 'Ready', tone: 'good' },
  'running-out': { label: 'Running out', tone: 'warning' },
  unknown: { label: 'Usage unknown', tone: 'neutral' },
  held: { label: 'Held', tone: 'neutral' },
  unusable: { label: 'Not usable', tone: 'danger' },
  unheard: { label: 'Machine unheard', tone: 'warning' },
  draining: { label: 'Machine draining', tone: 'neutral' },
  'used-up': { label: 'Used up', tone: 'danger' },
  'kept-back': { label: 'Rest kept back', tone: 'neutral' },
  blocked: { label: 'Blocked by the vendor', tone: 'danger' },
  benched: { label: 'Hit a limit', tone: 'danger' },
};

function stateOf({ obstacle, spare, windows }: Standing): State {
  if (obstacle) return obstacle.state ?? 'used-up';
  if (!spare) return 'unknown';
  return windows.some(({ model, runsOutAtMs }) => model === null && runsOutAtMs !== null) ? 'running-out' : 'ready';
}

export function accountCondition(standing: Standing): AccountCondition {
  const state = stateOf(standing);
  return { state, ...CONDITIONS[state] };
}
