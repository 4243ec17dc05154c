import { parse } from 'csv-parse/sync';
import { z } from 'zod';
import { UserError } from '@leeway/home/user-error';
import type { Series } from './replay.js';

const COLUMNS = ['t_iso', 'window', 'used_percent', 'resets_at_iso'];
const UNIT_MINUTES: Record<string, number> = { m: 1, h: 60, d: 1440 };

const timeSchema = z
  .string()
  .transform((text) =>
    text
      .replace(/ ?UTC$/, 'Z')
      .replace(' ', 'T')
      .replace(/([+-]\d\d)(\d\d)$/, '$1:$2'),
  )
  .pipe(z.iso.datetime({ offset: true, local: true, error: 'write it year first, as in 2027-01-04T09:00:00Z' }))
  .transform((text) => Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text}Z`));

const rowSchema = z.object({
  t_iso: timeSchema,
  window: z
    .string()
    .toLowerCase()
    .regex(/^[1-9]\d*[mhd]$/, 'write a length such as 7d or 5h')
    .transform((text) => parseInt(text) * UNIT_MINUTES[text.slice(-1)]),
  used_percent: z
    .string()
    .regex(/^(\d+([.,]\d+)?(e[+-]?\d+)?\s?%?)?$/i, 'write a percentage such as 42, or leave it empty')
    .transform((text) => (text === '' ? null : parseFloat(text.replace(',', '.')))),
  resets_at_iso: z
    .string()
    .transform((text) => text || null)
    .pipe(timeSchema.nullable()),
});

/** A series for each window length in a CSV of readings. A time with no zone is UTC. */
export function readTrace(csv: string): Series[] {
  const lines = csv.split(/\r\n|\r|\n/);
  const headerIndex = lines.findIndex((line) => COLUMNS.every((column) => columnName(line).includes(column)));
  if (headerIndex < 0) throw new UserError(`No line names the columns ${COLUMNS.join(', ')}. Save it as UTF-8 CSV.`);

  const rows = parse<{ record: Record<string, string>; info: { lines: number } }>(lines.slice(headerIndex).join('\n'), {
    columns: (header: string[]) => header.map(columnName),
    delimiter: /[,;\t|]/.exec(lines[headerIndex])?.[0],
    comment: '#',
    comment_no_infix: true,
    info: true,
    relax_column_count: true,
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    trim: true,
  });

  const series = new Map<number, Series>();
  for (const { record, info } of rows) {
    const { data, error } = rowSchema.safeParse({ used_percent: '', resets_at_iso: '', ...record });
    if (error) {
      const [{ path, message }] = error.issues;
      const column = String(path[0]);
      throw new UserError(`Line ${headerIndex + info.lines}: ${column} is "${record[column] ?? ''}": ${message}.`);
    }
    if (data.used_percent === null) continue;
    const one = series.get(data.window) ?? { windowMinutes: data.window, measures: [] };
    one.measures.push({ atMs: data.t_iso, usedPercent: data.used_percent, resetsAtMs: data.resets_at_iso });
    series.set(data.window, one);
  }
  for (const { measures } of series.values()) measures.sort((one, other) => one.atMs - other.atMs);
  return [...series.values()];
}

function columnName(text: string): string {
  return text.trim().toLowerCase().replace(/[\s-]/g, '_');
}
