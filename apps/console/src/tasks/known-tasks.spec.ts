import { knownTasks, rememberTasks, replaceUnfinished } from './known-tasks.js';

const task = (id, status, revision = 1) => ({ id, status, revision });
const statuses = () => Object.fromEntries([...knownTasks.get()].map(([id, { status }]) => [id, status]));

beforeEach(() => knownTasks.set(new Map()));

it('lets no late answer undo a newer event', () => {
  rememberTasks([task('a', 'done', 3)]);
  rememberTasks([task('a', 'running', 2)]);
  expect(statuses()).toEqual({ a: 'done' });
});

it('forgets a task that ended unseen, and keeps those that events spoke of meanwhile', async () => {
  rememberTasks([task('gone', 'running'), task('listed', 'queued'), task('told', 'running'), task('old', 'done')]);
  async function* pages() {
    yield { tasks: [task('listed', 'queued')] };
    rememberTasks([task('told', 'failed', 2), task('new', 'queued')]);
  }
  await replaceUnfinished(pages());
  expect(statuses()).toEqual({ listed: 'queued', told: 'failed', old: 'done', new: 'queued' });
});

it('forgets nothing when the list breaks off', async () => {
  rememberTasks([task('a', 'running')]);
  async function* pages() {
    yield { tasks: [] };
    throw new Error('cut');
  }
  await expect(replaceUnfinished(pages())).rejects.toThrow('cut');
  expect(statuses()).toEqual({ a: 'running' });
});
