import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Command } from 'commander';
import { CsvError } from 'csv-parse';
import { isWeekly } from '@leeway/allocation';
import { UserError } from '@leeway/home/user-error';
import { wholeNumber } from '../whole-number.js';
import { score, type Series } from './replay.js';
import { leeway, windowAverage, withoutRhythm } from './rules.js';
import { HABITS, syntheticWeeks } from './synthetic-weeks.js';
import { readTrace } from './trace.js';

const RULES = {
  'window average': windowAverage,
  'no rhythm': withoutRhythm(),
  'no rhythm, from 50% used': withoutRhythm(50),
  Leeway: leeway,
};

function print(title: string, series: Series[]): void {
  const hours = (value: number | null) => (value === null ? null : Number(value.toFixed(1)));
  const scores = score(series, Object.values(RULES));
  const rows = Object.keys(RULES).map((name, index) => {
    const result = scores[index];
    const row = {
      'run-outs caught': `${result.caught} of ${result.runOuts}`,
      'median notice, h': hours(result.medianNoticeHours),
      'mean notice, h': hours(result.meanNoticeHours),
      'false alarms': `${result.falseAlarms} of ${result.lasted}`,
      unscored: result.unscored,
    };
    return [name, row];
  });
  console.log(title);
  console.table(Object.fromEntries(rows));
}

function printTrace(file: string): void {
  // npm runs a script from the project's root, wherever it was typed.
  const csv = new TextDecoder().decode(readFileSync(resolve(process.env.INIT_CWD ?? '.', file)));
  const weekly = readTrace(csv).filter(isWeekly);
  if (weekly.length === 0) throw new UserError('It has no reading of a weekly or longer window.');
  print(`Trace: ${weekly.reduce((sum, { measures }) => sum + measures.length, 0)} readings`, weekly);
}

const program = new Command('bench:forecast')
  .description('Replays readings through the run-out rules.')
  .argument('[file]', 'a CSV with the columns t_iso, window, used_percent, resets_at_iso')
  .option('--weeks <count>', 'synthetic weeks', wholeNumber, 400)
  .option('--history <weeks>', 'the weeks that each has to learn from', wholeNumber, 3)
  .option('--seed <number>', 'their seed', wholeNumber, 1)
  .parse();
const [file] = program.args;
const { weeks, history, seed } = program.opts<{ weeks: number; history: number; seed: number }>();

try {
  if (file !== undefined) printTrace(file);
} catch (error) {
  if (!(error instanceof UserError || error instanceof CsvError || 'syscall' in Object(error))) throw error;
  program.error(`${file}: ${(error as Error).message}`);
}
for (const [name, habit] of weeks > 0 ? Object.entries(HABITS) : []) {
  const title = `${weeks} synthetic weeks, each after ${history} of history, seed ${seed}: ${name}`;
  print(title, syntheticWeeks(weeks, seed, habit, history));
}
