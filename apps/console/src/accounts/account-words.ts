import type { Account, PacedWindow } from '@leeway/protocol';
import { facts, percentWords } from '../words.js';

/** Only a measured window shows a number: a guess must not pass for 0%. */
export function measuredPercent({ state, usedPercent }: PacedWindow): number | null {
  return state === 'measured' ? usedPercent : null;
}

export function usedWords(window: PacedWindow, stale: boolean): string {
  if (window.state === 'assumed') return 'Assumed fresh';
  if (window.usedPercent === null) return 'Unknown';
  if (window.state === 'not-started' && window.usedPercent === 0) return 'Not started';
  return `${stale ? 'was ' : ''}${percentWords(window.usedPercent)}`;
}

export function machineWords(machines: string[]): string {
  return machines.length > 3
    ? `${machines.slice(0, 2).join(', ')} and ${machines.length - 2} more`
    : machines.join(', ');
}

/** What stands against an account that can still take work. */
export function remarkWords({ benches, trouble }: Account): string {
  return facts(...benches.map(({ model }) => model && `${model} has hit its limit`), trouble);
}
