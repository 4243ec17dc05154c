import type { Task, Waiting } from '@leeway/protocol';
import { waitingLine } from '@leeway/protocol/waiting-line';
import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useTimedWords } from '../hub/clock.js';
import { taskPath } from '../shell/destinations.js';
import { ActionButton } from '../ui/action.js';
import { MarkIcon } from '../ui/badge.js';
import { Elapsed } from '../ui/time.js';
import { accountWords, facts } from '../words.js';
import { startNow, stop } from './task-actions.js';
import { TASK_MARKS } from './task-marks.js';

export function WaitingLine({ waiting }: { waiting: Waiting | null }): ReactNode {
  return useTimedWords((nowMs) => (waiting ? waitingLine(waiting, nowMs) : 'About to start'));
}

export const TaskLine = memo(function TaskLine({ task }: { task: Task }): ReactNode {
  const { id, title, status, machine, accountChoice, attempts } = task;
  return (
    <li className="row task-line">
      <MarkIcon {...TASK_MARKS[status]} />
      <div className="row-words">
        <Link href={taskPath(id)}>
          <strong>{title}</strong>
        </Link>
        <small>
          <Progress task={task} />
        </small>
      </div>
      <small className="task-place truncated">
        {facts(
          attempts.length > 1 && `attempt ${attempts.length}`,
          accountChoice && accountWords(accountChoice),
          machine,
        )}
      </small>
      <div className="actions">
        <ActionButton action={startNow(task)} />
        <ActionButton action={stop(task)} look="quiet" />
      </div>
    </li>
  );
});

export function Progress({ task: { status, waiting, reason, startedAt, endedAt } }: { task: Task }): ReactNode {
  if (status === 'queued') return <WaitingLine waiting={waiting} />;
  const { label } = TASK_MARKS[status];
  if (reason || !startedAt) return facts(label, reason);
  return (
    <>
      {label} {status === 'running' ? 'for' : 'after'} <Elapsed from={startedAt} to={endedAt} />
    </>
  );
}
