import type { Score } from './scores.js';

const percent = (value: number, digits: number) => (Number.isNaN(value) ? '' : `${value.toFixed(digits)}%`);

const COLUMNS: Record<string, (score: Score) => string> = {
  finished: ({ finishedPercent }) => percent(finishedPercent, 1),
  'cut off': ({ cutOffPercent }) => percent(cutOffPercent.work, 2),
  'median wait': ({ medianWaitMinutes }) => `${medianWaitMinutes} min`,
  'p95 wait': ({ p95WaitMinutes }) => `${p95WaitMinutes} min`,
  expired: ({ expiredPercent }) => percent(expiredPercent, 1),
  'lost early': ({ lostEarlyPercent }) => percent(lostEarlyPercent, 1),
  'outside cut': ({ cutOffPercent }) => percent(cutOffPercent.outside, 2),
  'spare cut': ({ cutOffPercent }) => percent(cutOffPercent.spare, 2),
};

export function printScores(title: string, scores: Record<string, Score>) {
  const columns = Object.entries(COLUMNS).filter(([, cell]) => Object.values(scores).some(cell));
  const print = (name: string, cells: string[]) =>
    console.log(name.padEnd(18) + cells.map((cell) => cell.padStart(12)).join(''));
  console.log(`\n${title}`);
  print(
    '',
    columns.map(([heading]) => heading),
  );
  for (const [name, score] of Object.entries(scores)) {
    print(
      name,
      columns.map(([, cell]) => cell(score)),
    );
  }
}

/** A miss fails the run. */
export function checkAtMost(measure: string, value: number, most: number) {
  const isMet = value <= most;
  if (!isMet) process.exitCode = 1;
  console.log(`  ${isMet ? 'met   ' : 'MISSED'} ${measure}: ${Number(value.toFixed(2))}, against ${most} at most`);
}
