import { changesWords } from './changes.js';
import type { Digest, Move, Wait } from './digest.js';
import { durationWords, SECOND_MS } from './durations.js';
import type { QuotaUse } from './history.js';
import type { TokenUse } from './outcomes.js';
import type { WaitingReason } from './scheduling.js';

const WAITED_FOR: Record<WaitingReason, string> = {
  room: 'a free place',
  memory: 'memory',
  cpu: 'the processors',
  after: 'an earlier task',
  conflict: 'a file that another task was changing',
  provider: 'a place at their provider',
  'provider-busy': 'a busy provider',
  recovering: 'a machine to recover',
  quota: 'quota',
  machine: 'a machine',
  time: 'their start time',
  spare: 'quota that would otherwise expire',
};

const tasks = (count: number): string => `${count} ${count === 1 ? 'task' : 'tasks'}`;

function someOf(counts: Record<string, number>): string {
  const present = Object.entries(counts).filter(([, count]) => count > 0);
  return present.map(([name, count]) => `${count} ${name}`).join(', ');
}

/** "12 done, 1 failed. 3 handed on. Changes in 11 worktrees: 40 files, +900 −120. Now 2 running." */
export function digestWords({ totals, changed }: Digest): string {
  const { done, failed, lost, stopped, skipped, handedOn, running, waiting } = totals;
  const underWay = someOf({ running, waiting });
  const worktrees = `${changed.worktrees} ${changed.worktrees === 1 ? 'worktree' : 'worktrees'}`;
  const sentences = [
    someOf({ done, failed, lost, stopped, skipped }) || 'No task ended',
    someOf({ 'handed on': handedOn }),
    changed.worktrees > 0 && `Changes in ${worktrees}: ${changesWords(changed)}`,
    underWay && `Now ${underWay}`,
  ];
  return `${sentences.filter(Boolean).join('. ')}.`;
}

/** "From work on studio to research on mini". */
export function moveWords({ from, to }: Move): string {
  const place = ({ account, machine }: Move['from']): string => (account ? `${account} on ${machine}` : machine);
  return `From ${place(from)} to ${place(to)}`;
}

/** "3 tasks waited for quota, for up to 2.1 h; 1 still does". */
export function waitWords({ reason, tasks: count, longestSeconds, stillWaiting }: Wait): string {
  const waited = `${tasks(count)} waited for ${WAITED_FOR[reason]}, for up to ${durationWords(longestSeconds * SECOND_MS)}`;
  return stillWaiting === 0 ? waited : `${waited}; ${stillWaiting} still ${stillWaiting === 1 ? 'does' : 'do'}`;
}

/** "1.2M in, 40M cached, 310K out". */
export function tokenWords({ input, cachedInput, output }: TokenUse): string {
  const short = (count: number): string => count.toLocaleString('en', { notation: 'compact' });
  return `${short(input)} in, ${short(cachedInput)} cached, ${short(output)} out`;
}

/** "research: spare work saved 31% of a week, and 4% expired unused". */
export function quotaWords({ name, sparePercent, expiredPercent, resetEarlyPercent }: QuotaUse): string {
  const parts: [number, (share: string) => string][] = [
    [sparePercent, (share) => `spare work saved ${share}`],
    [expiredPercent, (share) => `${share} expired unused`],
    [resetEarlyPercent, (share) => `${share} was unused when the vendor reset it early`],
  ];
  const said = parts
    .filter(([percent]) => percent > 0)
    .map(([percent, words], index) => words(`${percent}%${index === 0 ? ' of a week' : ''}`));
  return `${name}: ${said.join(', and ')}`;
}
