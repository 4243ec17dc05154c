import type { BacklogFile } from '@leeway/backlog';
import type { BacklogPlan, PlannedItem } from '@leeway/protocol';
import { CircleCheck, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { ShortList } from '../ui/short-list.js';
import { momentWords } from '../ui/time.js';
import { count, facts } from '../words.js';

/** What in the text is not a task, so that nothing is dropped unsaid. */
export function leftOutWords({ finished, leftOutLines }: BacklogFile): string {
  const lines = leftOutLines.slice(0, 10).join(', ') + (leftOutLines.length > 10 ? ' and more' : '');
  return [
    finished > 0 && `Left out ${count(finished, 'finished item')}.`,
    lines && `Left out the text that is in no item, at line ${lines}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function startWords({ isNew, start, waiting }: PlannedItem): string {
  if (!isNew) return 'Already in this backlog';
  return start ? facts(momentWords(start.at), start.machine, start.account) : facts('Later', waiting?.words);
}

export function BacklogPlanAnswer({
  plan: { fits, until, items },
  file,
}: {
  plan: BacklogPlan;
  file: BacklogFile;
}): ReactNode {
  const fresh = items.filter(({ isNew }) => isNew);
  const ending = fresh.filter(({ start }) => start && start.endsAt <= until).length;
  const verdict = fits
    ? `It fits: ${count(fresh.length, 'new task')}`
    : `It does not all fit: ${ending} of ${fresh.length}`;
  return (
    <>
      <p className="note" data-tone={fits ? 'good' : 'warning'}>
        {fits ? <CircleCheck /> : <Hourglass />}
        {`${verdict} should end by ${momentWords(until)}. ${leftOutWords(file)}`}
      </p>
      <ShortList items={items} first={4}>
        {(item, index) => (
          <li key={index} className="row">
            <div className="row-words">
              {item.title}
              <small>{startWords(item)}</small>
            </div>
          </li>
        )}
      </ShortList>
    </>
  );
}
