import { tasksView } from './tasks.js';

const nowMs = Date.parse('2027-01-04T09:00:00Z');
const at = (seconds) => new Date(nowMs + seconds * 1000).toISOString();
const task = (id, status, more = {}) => ({
  id,
  status,
  title: `Title ${id}`,
  machine: 'mini',
  attempts: [],
  deniedTools: [],
  ...more,
});

it('lists work under way in the order submitted, with why each waits, above what has ended', () => {
  const waiting = { reason: 'room', words: 'Starts when there is room', expectedAt: at(180), canStartNow: true };
  const tasks = [
    task('d', 'failed', { reason: 'Exited with 3.', endedAt: at(-120), attempts: [{}, {}] }),
    task('c', 'queued', { waiting }),
    task('b', 'running', { title: '長'.repeat(60), startedAt: at(-45), accountChoice: { account: 'work' } }),
    task('a', 'done', { endedAt: at(-600), deniedTools: ['Bash'] }),
  ];
  const capacity = [
    { machine: 'mini', atOnce: 1, working: 1, waiting: 1, words: '1 at once right now' },
    { machine: 'idle', atOnce: 4, working: 0, waiting: 0 },
  ];

  expect(tasksView({ tasks, capacity, nextCursor: 'more' }, { columns: 60, nowMs })).toEqual([
    'mini: 1 working · 1 waiting · 1 at once right now',
    '',
    `b  running  ${'長'.repeat(15)}…  work@mini · 45s`,
    'c  queued   Title c                                     mini',
    '  └ Starts when there is room · likely in about 3 min ·',
    '    start-now can start it',
    '',
    'd  failed   Title d                         mini · 2 min ago',
    '  └ Exited with 3. · attempt 2',
    'a  done     Title a                        mini · 10 min ago',
    '  └ was denied Bash',
    '',
    'There are more: --all lists every task.',
  ]);
});

it('lists what waits in the order of the line, and does not call a task on an unheard machine running', () => {
  const condition = { state: 'unheard', words: 'mini is not connected', since: at(-300) };
  const tasks = [
    task('c', 'queued', { priority: 'high', machine: null }),
    task('b', 'queued', { machine: null }),
    task('a', 'running', { condition, startedAt: at(-900) }),
  ];
  expect(tasksView({ tasks, capacity: [], nextCursor: null, line: ['c', 'b'] }, { columns: 50, nowMs })).toEqual([
    'a  unheard  Title a                           mini',
    '  └ mini is not connected · last heard 5 min ago',
    'c  queued   Title c',
    '  └ high priority',
    'b  queued   Title b',
  ]);
});

it('says that a task is stopping, and what that waits for', () => {
  const stopping = (id, words, since) =>
    task(id, 'running', { condition: { state: 'stopping', words, since }, startedAt: at(-900) });
  const tasks = [
    stopping('b', 'Waiting for mini to end it', null),
    stopping('a', 'Stops when mini is heard from', at(-300)),
  ];
  expect(tasksView({ tasks, capacity: [], nextCursor: null }, { columns: 60, nowMs })).toEqual([
    'a  stopping Title a                            mini · 15 min',
    '  └ Stops when mini is heard from · last heard 5 min ago',
    'b  stopping Title b                            mini · 15 min',
    '  └ Waiting for mini to end it',
  ]);
});
