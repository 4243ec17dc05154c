import { shellLine } from '@leeway/home/shell-line';
import type { Task, TaskDetail } from '@leeway/protocol';
import { durationWords, MINUTE_MS } from '@leeway/protocol/durations';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { hub } from '../hub/client.js';
import { accountPath, TASKS } from '../shell/destinations.js';
import { useStore } from '../store.js';
import { ActionButton } from '../ui/action.js';
import { MarkIcon } from '../ui/badge.js';
import { Loaded, Page, Section } from '../ui/page.js';
import { Ago } from '../ui/time.js';
import { accountWords, capitalised, facts } from '../words.js';
import { Attempts } from './attempts.js';
import { Candidates } from './candidates.js';
import { knownTasks } from './known-tasks.js';
import { startNow, stop } from './task-actions.js';
import { typedCommand } from './task-fields.js';
import { Progress } from './task-line.js';
import { TaskLog } from './task-log.js';
import { TASK_MARKS } from './task-marks.js';

export function TaskPage({ id }: { id: string }): ReactNode {
  const query = useQuery({ queryKey: ['tasks', 'detail', id], queryFn: () => hub.task(id) });
  const live = useStore(knownTasks).get(id);
  const { data: loaded } = query;
  if (!loaded) {
    return (
      <Page title={live?.title ?? 'Task'} parent={TASKS}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );
  }
  return <TaskDetails task={live && live.revision >= loaded.revision ? { ...loaded, ...live } : loaded} />;
}

function TaskDetails({ task }: { task: TaskDetail }): ReactNode {
  return (
    <Page
      title={task.title}
      parent={TASKS}
      summary={
        <p className="task-progress">
          <MarkIcon {...TASK_MARKS[task.status]} />
          <span>
            <Progress task={task} />
          </span>
        </p>
      }
      actions={
        <>
          <ActionButton action={stop(task)} />
          <ActionButton action={startNow(task)} look="primary" />
        </>
      }
    >
      <div className="columns">
        <div className="stack">
          <Text
            title={task.command ? 'Command' : 'Prompt'}
            text={task.command ? (typedCommand(task.command) ?? shellLine(task.command)) : task.prompt}
          />
          <Text title="Result" text={task.result} />
          <TaskLog taskId={task.id} />
        </div>
        <div className="stack">
          <Facts task={task} />
          <Attempts attempts={task.attempts} />
          <Placement task={task} />
        </div>
      </div>
    </Page>
  );
}

function Text({ title, text }: { title: string; text: string | null }): ReactNode {
  if (!text) return null;
  return (
    <Section title={title}>
      <p className="card padded task-text" tabIndex={0}>
        {text}
      </p>
    </Section>
  );
}

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

function Facts({ task }: { task: Task }): ReactNode {
  const { weight, uses, minutes, touches, by } = task.estimate;
  const choice = task.accountChoice;
  return (
    <Section title="Details">
      <dl className="card padded details">
        <Fact name="Submitted">
          <Ago at={task.createdAt} /> by {task.lead?.name ?? 'the owner'}
        </Fact>
        <Fact name="Estimate">
          {facts(capitalised(weight), uses.join(', '), `about ${durationWords(minutes * MINUTE_MS)}`)}
          <small>From the {by}</small>
        </Fact>
        <Fact name="Changes">{touches.join(', ')}</Fact>
        <Fact name="Account">
          {choice && (
            <>
              <Link href={accountPath(choice.accountId)}>{facts(accountWords(choice), choice.model)}</Link>
              <small>{choice.reason}</small>
            </>
          )}
        </Fact>
        <Fact name="Machine">{task.machine}</Fact>
        <Fact name="Folder">{task.cwd && <code>{task.cwd}</code>}</Fact>
        <Fact name="Exit code">{task.exitCode?.toString()}</Fact>
        <Fact name="Tools denied">{task.deniedTools.join(', ')}</Fact>
        <Fact name="Id">
          <code>{task.id}</code>
        </Fact>
      </dl>
    </Section>
  );
}

function Placement({ task: { id, machine, attempts } }: { task: Task }): ReactNode {
  const { data } = useQuery({
    queryKey: ['tasks', 'placement', id, machine, attempts.length],
    queryFn: () => hub.placement(id),
  });
  if (!data?.candidates.length) return null;
  return (
    <Section title="Placement">
      <Candidates candidates={data.candidates} />
    </Section>
  );
}
