import type { Digest, DigestTask, Round } from '@leeway/protocol';
import { changesWords } from '@leeway/protocol/changes';
import { moveWords, waitWords } from '@leeway/protocol/digest-words';
import { Hourglass, Inbox, Shuffle } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { taskPath, TASKS } from '../shell/destinations.js';
import { WaitingLine } from '../tasks/progress.js';
import { retry, startNow } from '../tasks/task-actions.js';
import { markOf, WAITING_MARK } from '../tasks/task-marks.js';
import { ActionButton } from '../ui/action.js';
import { type Mark, MarkIcon } from '../ui/badge.js';
import { Empty, Section } from '../ui/page.js';
import { ShortList } from '../ui/short-list.js';
import { momentWords } from '../ui/time.js';
import { facts } from '../words.js';

const MOVED: Mark = { label: 'Moved', tone: 'neutral', icon: Shuffle };
const WAITED: Mark = { label: 'Waited', tone: 'neutral', icon: Hourglass };
const WAITING_SHOWN = 3;

interface TaskRowProps {
  task: { id: string; title: string };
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

function EndedRow({ task, children }: { task: DigestTask; children?: ReactNode }): ReactNode {
  const { condition, changes, machine } = task;
  const words = facts(condition.label, condition.words?.replace(/\.$/, ''), changes && changesWords(changes), machine);
  return <TaskRow {...{ task, words, children }} mark={markOf(condition)} />;
}

/** The hub lists only the latest of a long night's tasks. */
function SeeAll({ total, listed, view }: { total: number; listed: number; view: string }): ReactNode {
  if (total <= listed) return null;
  return (
    <Link href={`${TASKS.path}?view=${view}`}>
      <small>See all {total.toLocaleString('en')}</small>
    </Link>
  );
}

export function UndecidedSection({ digest: { undecided, totals } }: { digest: Digest }): ReactNode {
  if (undecided.length === 0) return null;
  return (
    <Section
      title="Needs a decision"
      aside={<SeeAll total={totals.undecided} listed={undecided.length} view="failed" />}
    >
      <ShortList items={undecided} first={5}>
        {(task) => (
          <EndedRow key={task.id} task={task}>
            <ActionButton action={retry(task)} />
          </EndedRow>
        )}
      </ShortList>
    </Section>
  );
}

export function CameBackSection({ digest: { ended, undecided, totals, since } }: { digest: Digest }): ReactNode {
  if (ended.length === 0 && undecided.length > 0) return null;
  const total = totals.done + totals.failed + totals.lost + totals.stopped + totals.skipped - totals.undecided;
  return (
    <Section title="Came back" aside={<SeeAll total={total} listed={ended.length} view="all" />}>
      {ended.length === 0 ? (
        <Empty icon={Inbox} title="Nothing new">
          <p>No task has ended since {momentWords(since)}.</p>
        </Empty>
      ) : (
        <ShortList items={ended} first={6}>
          {(task) => <EndedRow key={task.id} task={task} />}
        </ShortList>
      )}
    </Section>
  );
}

export function MovedSection({ digest: { moves, totals } }: { digest: Digest }): ReactNode {
  if (moves.length === 0) return null;
  return (
    <Section title="Moved" aside={<SeeAll total={totals.moves} listed={moves.length} view="all" />}>
      <ShortList items={moves} first={3}>
        {(move) => (
          <TaskRow
            key={move.taskId + move.at}
            task={{ id: move.taskId, title: move.title }}
            mark={MOVED}
            words={facts(moveWords(move), momentWords(move.at), move.reason)}
          />
        )}
      </ShortList>
    </Section>
  );
}

export function WaitsSection({
  digest: { waits, totals },
  waiting,
}: { digest: Digest } & Pick<Round, 'waiting'>): ReactNode {
  if (waiting.length + waits.length === 0) return null;
  return (
    <Section title="Waits" aside={<SeeAll total={totals.waiting} listed={WAITING_SHOWN} view="waiting" />}>
      <ul className="card">
        {waiting.slice(0, WAITING_SHOWN).map((task) => (
          <TaskRow key={task.id} task={task} mark={WAITING_MARK} words={<WaitingLine waiting={task.waiting} />}>
            <ActionButton action={startNow(task)} />
          </TaskRow>
        ))}
        {waits.length > 0 && (
          <li className="row">
            <MarkIcon {...WAITED} />
            <div className="row-words">
              {waits.map((wait) => (
                <small key={wait.reason}>{waitWords(wait)}.</small>
              ))}
            </div>
          </li>
        )}
      </ul>
    </Section>
  );
}
