import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../../../test/support/scratch.js';
import { Log } from '../platform/log.js';
import { type ProcessRow, readProcessTable, readProcessTableFromPs } from './process-table.js';
import { RememberedPeaks } from './remembered-peaks.js';
import { TaskMeter } from './task-meter.js';

const expected = { processors: 0.5, memoryMiB: 400 };
const command = (...argv: string[]) => ({
  cwd: '/repo',
  title: 'A task',
  work: { kind: 'command' as const, command: argv },
});
const row = (pid: number, parent: number, group: number, miB: number, cpuSeconds = 0): ProcessRow => ({
  pid,
  parent,
  group,
  identity: `${pid}`,
  cpuSeconds,
  memoryMiB: () => miB,
});

function meterOn(home = scratchFolder()) {
  const options = { env: { LEEWAY_HOME: home }, bundleFolder: '' };
  const peaks = new RememberedPeaks(options, new Log(options));
  const table = { rows: [] as ProcessRow[], reads: 0, read: () => (table.reads++, table.rows) };
  const meter = new TaskMeter(table, peaks);
  const measure = (atSeconds: number, ...rows: ProcessRow[]) => {
    table.rows = rows;
    meter.measure(atSeconds * 1000);
    return meter.measurement('a');
  };
  return { home, meter, peaks, table, measure };
}

it('reads no processes while no task runs', () => {
  const { measure, table } = meterOn();
  measure(0);
  expect(table.reads).toBe(0);
});

it('sums the whole tree, orphans included, and nothing else', () => {
  const { meter, measure } = meterOn();
  meter.watch('a', { pid: 10, assignment: command('make'), expected });
  const [root, stranger] = [row(10, 1, 10, 1), row(99, 1, 99, 5000, 50)];
  expect(measure(0, root, stranger, row(11, 10, 11, 20), row(12, 1, 10, 300)).measured).toEqual({
    processors: 0,
    memoryMiB: 321,
  });
  expect(measure(5, root, stranger, row(13, 1, 11, 40, 10)).measured).toEqual({ processors: 2, memoryMiB: 41 });
  expect(meter.finish('a')).toEqual({ processors: 2, memoryMiB: 321 });
});

it('notes when a task swells, and each time it grows by a tenth again', () => {
  const { meter, measure } = meterOn();
  meter.watch('a', { pid: 10, assignment: command('leak'), expected });
  const swelledAt = [900, 1000, 1050, 1200, 500].map((miB, at) => measure(at, row(10, 1, 10, miB)).swelledAtMs);
  expect(swelledAt).toEqual([undefined, 1000, 1000, 3000, undefined]);
});

it('remembers what the same command usually takes, across a restart, without its words', async () => {
  const { home, meter, peaks, measure } = meterOn();
  for (const miB of [900, 9000, 1000]) {
    meter.watch('a', { pid: 10, assignment: command('deploy', '--key=secret'), expected });
    [0, 20, 20].forEach((cpuSeconds, step) => measure(5 * step, row(10, 1, 10, miB, cpuSeconds)));
    meter.finish('a');
  }
  await peaks.onModuleDestroy();

  const next = meterOn(home).meter;
  expect(next.rememberedPeak(command('deploy', '--key=secret'))).toEqual({ processors: 2, memoryMiB: 1000 });
  expect(next.rememberedPeak(command('deploy'))).toBeUndefined();
  expect(next.rememberedPeak({ ...command('deploy', '--key=secret'), cwd: '/other' })).toBeUndefined();
  expect(readFileSync(join(home, 'agent/peaks.json'), 'utf8')).not.toContain('secret');
});

it('takes prompts of one sort for similar work', () => {
  const { peaks } = meterOn();
  const asked = (prompt: string) => ({
    cwd: '/repo',
    title: prompt,
    work: { kind: 'endpoint' as const, endpoint: 'e', model: null, prompt },
  });
  peaks.remember(asked('Fix a.ts and run the tests'), expected);
  expect([peaks.of(asked('Run the test suite')), peaks.of(asked('Read a.ts'))]).toEqual([expected, undefined]);
  return peaks.onModuleDestroy();
});

it.each([readProcessTable, ...(existsSync('/bin/ps') ? [readProcessTableFromPs] : [])])(
  'measures a real process with %p',
  async (read) => {
    const script =
      'process.title = "a) b"; globalThis.kept = Buffer.alloc(100 * 2 ** 20, 1); console.log(); process.stdin.resume()';
    const child = spawn(process.execPath, ['-e', script], { detached: true });
    try {
      await once(child.stdout, 'data');
      const found = read().find(({ pid }) => pid === child.pid)!;
      expect(found).toMatchObject({ parent: process.pid, group: child.pid });
      expect(found.memoryMiB()).toBeGreaterThan(100);
      expect(found.memoryMiB()).toBeLessThan(200);
      expect(found.cpuSeconds).toBeLessThan(60);
    } finally {
      child.kill();
    }
  },
);
