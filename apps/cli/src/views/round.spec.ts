import { roundView } from './round.js';

const screen = { columns: 80, nowMs: Date.parse('2027-01-04T09:00:00Z') };
const task = (id, reason) => ({ id, title: `Title ${id}`, reason });
const totals = { running: 0, waiting: 0, finished: 0, failed: 1, handedOn: 0 };
const round = {
  since: null,
  leads: [],
  attention: [],
  recommendations: [],
  waiting: [],
  finished: [],
  failed: [task('a', 'Exited with 3.')],
  handedOn: [],
  totals,
};
const FAILED = [
  '0 running and 0 waiting; 0 finished and 1 failed so far.',
  '',
  'Failed',
  '  a  Title a · Exited with 3.',
];

it('lists skipped and stopped tasks under their own names, and counts those that it leaves out', () => {
  const ended = { skipped: [task('b', '“Title a” failed')], stopped: [task('c', null)] };
  expect(roundView({ ...round, ...ended, totals: { ...totals, skipped: 3, stopped: 1 } }, screen)).toEqual([
    ...FAILED,
    ...['', 'Skipped', '  b  Title b · “Title a” failed', '  and 2 more'],
    ...['', 'Stopped', '  c  Title c'],
  ]);
});

it('has neither section for a hub of 0.1.0', () => {
  expect(roundView(round, screen)).toEqual(FAILED);
});
