import type { PacedWindow } from '@leeway/protocol';
import { colours } from '../terminal/colours.js';
import { clip, pad, type Screen } from '../terminal/layout.js';
import { dotted, fromNow } from '../terminal/words.js';

const NAME_COLUMNS = 11;
const NARROW_SCREEN = 80;

function bar(window: PacedWindow, stale: boolean, cells: number): string {
  const { usedPercent, bookedPercent, state, pace } = window;
  if (usedPercent === null || state === 'unknown' || state === 'assumed') return colours.dim('·'.repeat(cells));
  // Any use at all shows, and only a used-up window is full.
  const cellsFor = (percent: number): number =>
    percent >= 100 ? cells : percent > 0 ? Math.min(cells - 1, Math.max(1, Math.round((percent * cells) / 100))) : 0;
  const used = cellsFor(usedPercent);
  const booked = cellsFor(usedPercent + bookedPercent) - used;
  const paint = stale
    ? colours.dim
    : usedPercent >= 100
      ? colours.red
      : pace.runsOutAt
        ? colours.yellow
        : colours.green;
  return paint((stale ? '▚' : '█').repeat(used) + '▒'.repeat(booked)) + colours.dim('░'.repeat(cells - used - booked));
}

function figure({ usedPercent, state }: PacedWindow, stale: boolean): string {
  if (usedPercent === null || state === 'unknown' || state === 'assumed') return '?';
  const shown = usedPercent > 0 && usedPercent < 1 ? '<1' : String(Math.floor(usedPercent));
  return `${stale ? '~' : ''}${shown}%`;
}

function paceWords(percentPerDay: number | null, windowMinutes: number): string | null {
  if (!percentPerDay) return null;
  const [percent, unit] = windowMinutes < 24 * 60 ? [percentPerDay / 24, 'an hour'] : [percentPerDay, 'a day'];
  return `using ${Number(percent.toFixed(percent < 10 ? 1 : 0))}% ${unit}`;
}

function resetAndPaceWords(
  { state, resetsAt, usedPercent, windowMinutes, pace }: PacedWindow,
  sayRunOut: boolean,
  nowMs: number,
): string {
  if (state === 'assumed') return 'has reset, assumed fresh';
  if (state === 'not-started') return 'not started';
  const reset = resetsAt && `resets ${fromNow(resetsAt, nowMs)}`;
  if (state === 'unknown') return dotted('unknown', reset);
  if ((usedPercent ?? 0) >= 100) return dotted(reset, colours.red('used up'));
  const runOut = sayRunOut && pace.runsOutAt && colours.yellow(`empty ${fromNow(pace.runsOutAt, nowMs)}`);
  return dotted(reset, runOut || paceWords(pace.percentPerDay, windowMinutes));
}

/** A window's name, bar and figure, and then the words that go beside them. */
export function windowCells(
  window: PacedWindow,
  { stale, sayRunOut }: { stale: boolean; sayRunOut: boolean },
  { columns, nowMs }: Screen,
): [meter: string, words: string] {
  const name = pad(clip(window.model ?? window.id, NAME_COLUMNS), NAME_COLUMNS);
  const meter = `${name} ${bar(window, stale, columns < NARROW_SCREEN ? 10 : 16)} ${figure(window, stale).padStart(5)}  `;
  return [meter, resetAndPaceWords(window, sayRunOut, nowMs)];
}
