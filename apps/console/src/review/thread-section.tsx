import { HubRefusal } from '@leeway/client';
import type { TaskDetail } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { hub } from '../hub/client.js';
import { taskPath } from '../shell/destinations.js';
import { markOf } from '../tasks/task-marks.js';
import { MarkIcon } from '../ui/badge.js';
import { Loaded, Section } from '../ui/page.js';
import { Ago } from '../ui/time.js';

const LONGEST_THREAD = 50;
const KINDS = { retry: 'Retry', reply: 'Reply' };

/** An earlier task may have passed its retention. */
function unlessDeleted(error: unknown): null {
  if (error instanceof HubRefusal && error.problem.code === 'not_found') return null;
  throw error;
}

/** The tasks joined to this one by retries and replies, oldest first. */
async function threadOf(id: string): Promise<TaskDetail[]> {
  const ids = new Set([id]);
  const tasks: TaskDetail[] = [];
  for (const each of ids) {
    const task = tasks.length < LONGEST_THREAD ? await hub.task(each).catch(unlessDeleted) : null;
    if (!task) continue;
    tasks.push(task);
    for (const link of [task.continues ?? [], task.continuedBy].flat()) ids.add(link.taskId);
  }
  return tasks.sort((one, other) => one.sequence - other.sequence);
}

export function ThreadSection({ task: { id, continues, continuedBy } }: { task: TaskDetail }): ReactNode {
  const enabled = continues !== null || continuedBy.length > 0;
  const thread = useQuery({ queryKey: ['tasks', 'thread', id], queryFn: () => threadOf(id), enabled });
  if (!enabled) return null;
  return (
    <Section title="Thread">
      <Loaded query={thread}>
        {(tasks) => (
          <ol className="card thread">
            {tasks.map((task) => (
              <li key={task.id} className="row" aria-current={task.id === id}>
                <MarkIcon {...markOf(task.condition)} />
                <div className="row-words">
                  <Link href={taskPath(task.id)} className="truncated">
                    <strong>{task.continues ? KINDS[task.continues.kind] : 'First'}</strong>{' '}
                    {task.continues?.kind === 'reply' ? task.prompt?.slice(0, 200) : task.title}
                  </Link>
                  <small>
                    {task.condition.label} · <Ago at={task.createdAt} />
                  </small>
                </div>
              </li>
            ))}
          </ol>
        )}
      </Loaded>
    </Section>
  );
}
