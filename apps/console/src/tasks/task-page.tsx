import { shellLine } from '@leeway/home/shell-line';
import type { TaskDetail } from '@leeway/protocol';
import { hasEnded } from '@leeway/protocol/task-status';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { hub } from '../hub/client.js';
import { useIsOwner } from '../hub/queries.js';
import { BranchSection, ChangesSection, CheckSection } from '../review/changes-sections.js';
import { ResultSection } from '../review/result-section.js';
import { ThreadSection } from '../review/thread-section.js';
import { TASKS } from '../shell/destinations.js';
import { ActionButton, perform } from '../ui/action.js';
import { MarkIcon } from '../ui/badge.js';
import { Segments } from '../ui/filters.js';
import { Loaded, Page, Section } from '../ui/page.js';
import { Attempts } from './attempts.js';
import { PRIORITIES, PRIORITY_NAMES } from './priorities.js';
import { Progress } from './progress.js';
import { reply } from './reply-dialog.js';
import { reprioritise, retry, startNow, stop } from './task-actions.js';
import { Facts, Placement } from './task-facts.js';
import { typedCommand } from './task-fields.js';
import { TaskLog } from './task-log.js';
import { markOf } from './task-marks.js';
import { detailKey } from './task-queries.js';

export function TaskPage({ id }: { id: string }): ReactNode {
  const query = useQuery({ queryKey: detailKey(id), queryFn: () => hub.task(id) });
  const { data: task } = query;
  return (
    <Page
      title={task?.title ?? 'Task'}
      parent={TASKS}
      summary={task && <Summary task={task} />}
      actions={task && <Actions task={task} />}
    >
      <Loaded query={query}>{(loaded) => <Sections task={loaded} />}</Loaded>
    </Page>
  );
}

function Summary({ task }: { task: TaskDetail }): ReactNode {
  return (
    <p className="task-progress">
      <MarkIcon {...markOf(task.condition)} />
      <span>
        <Progress task={task} />
      </span>
    </p>
  );
}

function Actions({ task }: { task: TaskDetail }): ReactNode {
  const isOwner = useIsOwner();
  const hasSession = hasEnded(task.status) && task.attempts.some(({ accountChoice }) => accountChoice);
  return (
    <>
      {isOwner && task.status === 'queued' && (
        <Segments
          label="Priority"
          options={PRIORITY_NAMES.map((value) => ({ value, label: PRIORITIES[value] }))}
          value={task.priority}
          onChange={(priority) => void perform(reprioritise(task, priority))}
        />
      )}
      <ActionButton action={stop(task)} />
      <ActionButton action={startNow(task)} look="primary" />
      <ActionButton action={retry(task)} />
      <ActionButton action={hasSession ? reply(task) : null} look="primary" />
    </>
  );
}

function Columns({ main, side }: { main: ReactNode; side: ReactNode }): ReactNode {
  return (
    <div className="columns">
      <div className="stack">{main}</div>
      <div className="stack">{side}</div>
    </div>
  );
}

/** What came back first, and then how it ran. A diff goes between the two, at the page's full width. */
function Sections({ task }: { task: TaskDetail }): ReactNode {
  const asked = (
    <>
      <Asked task={task} />
      <ResultSection task={task} />
    </>
  );
  const verdict = (
    <>
      <CheckSection check={task.check} />
      <BranchSection task={task} />
      <ThreadSection task={task} />
    </>
  );
  const log = <TaskLog taskId={task.id} />;
  const record = (
    <>
      <Facts task={task} />
      <Attempts attempts={task.attempts} label={task.condition.label} />
      <Placement task={task} />
    </>
  );
  if (!task.changes)
    return (
      <Columns
        main={
          <>
            {asked}
            {log}
          </>
        }
        side={
          <>
            {verdict}
            {record}
          </>
        }
      />
    );
  return (
    <div className="stack">
      <Columns main={asked} side={verdict} />
      <ChangesSection taskId={task.id} changes={task.changes} />
      <Columns main={log} side={record} />
    </div>
  );
}

function Asked({ task: { command, prompt } }: { task: TaskDetail }): ReactNode {
  return (
    <Section title={command ? 'Command' : 'Prompt'}>
      <p className="card padded task-text" tabIndex={0}>
        {command ? (typedCommand(command) ?? shellLine(command)) : prompt}
      </p>
    </Section>
  );
}
