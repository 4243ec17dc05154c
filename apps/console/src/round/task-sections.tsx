import type { Round, RoundTask } from '@leeway/protocol';
import { Inbox, Shuffle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { taskPath, TASKS } from '../shell/destinations.js';
import { startNow } from '../tasks/task-actions.js';
import { WaitingLine } from '../tasks/task-line.js';
import { TASK_MARKS } from '../tasks/task-marks.js';
import { ActionButton, perform } from '../ui/action.js';
import { type Mark, MarkIcon } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Empty, Section } from '../ui/page.js';
import { ShortList } from '../ui/short-list.js';
import { momentWords } from '../ui/time.js';
import { facts } from '../words.js';
import { MARK_AS_SEEN } from './round-actions.js';

const HANDED_ON: Mark = { label: 'Handed on', tone: 'warning', icon: Shuffle };
const WAITING_SHOWN = 3;

interface TaskRowProps {
  task: RoundTask;
  mark: Mark;
  words: ReactNode;
  children?: ReactNode;
}

function TaskRow({ task, mark, words, children }: TaskRowProps): ReactNode {
  return (
    <li className="row">
      <MarkIcon {...mark} />
      <div className="row-words">
        <Link href={taskPath(task.id)}>
          <strong>{task.title}</strong>
        </Link>
        <small>{words}</small>
      </div>
      {children}
    </li>
  );
}

export function WaitingSection({ round: { waiting, totals } }: { round: Round }): ReactNode {
  if (waiting.length === 0) return null;
  const all = (
    <Link href={`${TASKS.path}?view=waiting`}>
      <small>See all {totals.waiting.toLocaleString('en')}</small>
    </Link>
  );
  return (
    <Section title="Waiting" aside={totals.waiting > WAITING_SHOWN && all}>
      <ul className="card">
        {waiting.slice(0, WAITING_SHOWN).map((task) => (
          <TaskRow key={task.id} task={task} mark={TASK_MARKS.queued} words={<WaitingLine waiting={task.waiting} />}>
            <ActionButton action={startNow(task)} />
          </TaskRow>
        ))}
      </ul>
    </Section>
  );
}

export function NewsSection({ round, since }: { round: Round; since: string }): ReactNode {
  const { failed, handedOn, finished, totals } = round;
  const news = [
    ...failed.map((task) => ({ task, mark: TASK_MARKS[task.status] })),
    ...handedOn.map((task) => ({ task, mark: HANDED_ON })),
    ...finished.map((task) => ({ task, mark: TASK_MARKS[task.status] })),
  ];
  const tally = (
    <div className="cluster">
      <small>{`${totals.finished} finished · ${totals.failed} failed · ${totals.handedOn} handed on`}</small>
      <Button look="quiet" icon={MARK_AS_SEEN.icon} onClick={() => void perform(MARK_AS_SEEN)}>
        {MARK_AS_SEEN.label}
      </Button>
    </div>
  );
  return (
    <Section title="Since your last look" aside={news.length > 0 && tally}>
      {news.length === 0 ? (
        <Empty icon={Inbox} title="Nothing new">
          <p>No task has finished, failed or been handed on since {momentWords(since)}.</p>
        </Empty>
      ) : (
        <ShortList items={news} first={4}>
          {({ task, mark }) => (
            <TaskRow
              key={mark.label + task.id}
              task={task}
              mark={mark}
              words={facts(mark.label, task.machine, task.reason)}
            />
          )}
        </ShortList>
      )}
    </Section>
  );
}
