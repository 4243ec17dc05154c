import { capacityLines, groupIntoBatches } from './batches.js';

const task = (id, sequence, status = 'queued') => ({ id, batchId: id[0], status, sequence });

it('keeps the hub’s order of batches, with their parts in order', () => {
  const tasks = [task('c1', 4, 'done'), task('a2', 2), task('b1', 3, 'running'), task('a1', 1, 'failed')];
  expect(groupIntoBatches(tasks).map((batch) => batch.tasks.map(({ id }) => id))).toEqual([
    ['c1'],
    ['a1', 'a2'],
    ['b1'],
  ]);
});

it.each([
  ['room', ['laptop: 4 at once']],
  ['cpu', ['laptop: 4 at once']],
  ['memory', ['laptop: 4 at once']],
  ['after', []],
  ['provider', []],
])('gives parts that wait for %s the capacity lines %j', (reason, lines) => {
  const part = { machine: 'laptop', waiting: { reason } };
  expect(capacityLines({ tasks: [part, part] }, () => ({ words: '4 at once' }))).toEqual(lines);
});

it('shows a backlog a dozen items at a time', () => {
  const tasks = Array.from({ length: 13 }, (_, sequence) => ({
    id: sequence,
    batchId: sequence,
    backlog: 'night',
    sequence,
  }));
  expect(groupIntoBatches(tasks).map((batch) => batch.tasks.length)).toEqual([12, 1]);
});
