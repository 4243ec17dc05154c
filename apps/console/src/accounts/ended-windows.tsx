import type { EndedWindow } from '@leeway/protocol';
import { DAY_MS, MINUTE_MS } from '@leeway/protocol/durations';
import { CalendarX, CircleSlash, Hourglass, RotateCcw } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Mark, MarkIcon } from '../ui/badge.js';
import { Empty, Section } from '../ui/page.js';
import { ShortList } from '../ui/short-list.js';
import { momentWords } from '../ui/time.js';
import { facts, percentWords, windowWords } from '../words.js';

const ENDINGS: Record<EndedWindow['ending'], Mark> = {
  expired: { label: 'Expired', tone: 'neutral', icon: Hourglass },
  'reset-early': { label: 'Reset early', tone: 'neutral', icon: RotateCcw },
  'ran-out': { label: 'Ran out', tone: 'danger', icon: CircleSlash },
};

export function EndedWindows({ ended }: { ended: EndedWindow[] }): ReactNode {
  // Several sessions end every day, and would bury the weeks.
  const isLong = ({ windowMinutes }: EndedWindow): number => Number(windowMinutes * MINUTE_MS >= DAY_MS);
  const longestFirst = ended.toSorted((one, other) => isLong(other) - isLong(one));
  return (
    <Section title="Quota that expired unused">
      {ended.length === 0 ? (
        <Empty icon={CalendarX} title="No window has ended yet">
          <p>After each reset, this shows how much went unused.</p>
        </Empty>
      ) : (
        <ShortList items={longestFirst} first={4}>
          {({ windowId, endedAt, ending, unusedPercent }) => (
            <li key={windowId + endedAt} className="row">
              <MarkIcon {...ENDINGS[ending]} />
              <span className="row-words">
                {windowWords(windowId)} <small>{facts(ENDINGS[ending].label, momentWords(endedAt))}</small>
              </span>
              <strong>{percentWords(unusedPercent)} unused</strong>
            </li>
          )}
        </ShortList>
      )}
    </Section>
  );
}
