import { score } from './replay.js';
import { leeway, windowAverage, withoutRhythm } from './rules.js';
import { HABITS, syntheticWeeks } from './synthetic-weeks.js';
import { readTrace } from './trace.js';

it('catches no fewer run-outs than the window average, sooner, for at most a tenth more false alarms', () => {
  const weeks = syntheticWeeks(200, 1);
  const [average, ours] = score(weeks, [windowAverage, leeway]);
  expect(ours).toMatchObject({ runOuts: 100, lasted: 100 });
  expect(ours.caught).toBeGreaterThanOrEqual(average.caught);
  expect(ours.meanNoticeHours).toBeGreaterThan(average.meanNoticeHours!);
  expect(ours.falseAlarms).toBeLessThanOrEqual(1.1 * average.falseAlarms);
});

describe('reading a trace', () => {
  const header = 't_iso,window,used_percent,resets_at_iso';

  it.each([
    `${header}\n2027-01-04T09:00:00Z,7d,21.5,2027-01-09T02:00:00Z\n`,
    'My usage\r\n\r\nT_ISO;Window;Used Percent;resets_at_iso\r\n;;;\r\n2027-01-04 09:00:00; 7d ;21,5%;2027-01-09T03:00:00+01:00',
  ])('reads %j', (csv) => {
    const measure = { atMs: Date.UTC(2027, 0, 4, 9), usedPercent: 21.5, resetsAtMs: Date.UTC(2027, 0, 9, 2) };
    expect(readTrace(csv)).toEqual([{ windowMinutes: 10_080, measures: [measure] }]);
  });

  it('names the line of an ambiguous date', () => {
    expect(() => readTrace(`${header}\n\n01/02/2027 09:00,7d,21,`)).toThrow('Line 3: t_iso is "01/02/2027 09:00"');
  });
});

it('gives under half the false alarms once it has three office weeks to learn from', () => {
  const weeks = syntheticWeeks(40, 1, HABITS.office, 3);
  const [before, ours] = score(weeks, [withoutRhythm(), leeway]);
  expect(ours).toMatchObject({ runOuts: 20, lasted: 20 });
  expect(ours.falseAlarms).toBeLessThan(before.falseAlarms / 2);
  expect(ours.caught).toBeGreaterThanOrEqual(16);
});
