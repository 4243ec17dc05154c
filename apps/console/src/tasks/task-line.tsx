import type { Task } from '@leeway/protocol';
import { changesWords } from '@leeway/protocol/changes';
import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import { taskPath } from '../shell/destinations.js';
import { ActionButton } from '../ui/action.js';
import { Badge, MarkIcon } from '../ui/badge.js';
import { weekdayWords } from '../ui/time.js';
import { accountWords, facts } from '../words.js';
import { PRIORITY_MARKS } from './priorities.js';
import { Progress } from './progress.js';
import { SelectBox } from './selection.js';
import { startNow, stop } from './task-actions.js';
import { markOf } from './task-marks.js';

interface TaskLineProps {
  task: Task;
  /** Its place in the line, from 1. */
  place?: number;
}

export const TaskLine = memo(function TaskLine({ task, place }: TaskLineProps): ReactNode {
  const { id, title, condition, priority, waiting, changes, continues, machine, accountChoice, attempts } = task;
  const priorityMark = PRIORITY_MARKS[priority];
  return (
    <div className="row task-line">
      <SelectBox task={task} />
      {place === undefined ? <MarkIcon {...markOf(condition)} /> : <span className="task-number muted">{place}</span>}
      <div className="row-words">
        <Link href={taskPath(id)}>
          <strong>{title}</strong>
        </Link>{' '}
        {priorityMark && <Badge {...priorityMark} />}
        <small>
          <Progress task={task} />
          {changes && ` · ${changesWords(changes)}`}
        </small>
      </div>
      <small className="task-place truncated">
        {facts(
          waiting?.expectedAt && `about ${weekdayWords(waiting.expectedAt)}`,
          continues?.kind,
          attempts.length > 1 && `attempt ${attempts.length}`,
          accountChoice && accountWords(accountChoice),
          machine,
        )}
      </small>
      <div className="actions">
        <ActionButton action={startNow(task)} />
        <ActionButton action={stop(task)} look="quiet" />
      </div>
    </div>
  );
});
