import type { Candidate } from '@leeway/protocol';
import { accountNameOf } from '@leeway/protocol/account-words';
import { Circle, CircleCheck, CircleMinus } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Mark, MarkIcon } from '../ui/badge.js';
import { ShortList } from '../ui/short-list.js';
import { facts } from '../words.js';

const VERDICTS: Record<Candidate['verdict'], Mark> = {
  chosen: { label: 'Chosen', tone: 'accent', icon: CircleCheck },
  possible: { label: 'Possible', tone: 'neutral', icon: Circle },
  'ruled-out': { label: 'Ruled out', tone: 'neutral', icon: CircleMinus },
};

export function Candidates({ candidates }: { candidates: Candidate[] }): ReactNode {
  const bestFirst = Object.keys(VERDICTS).flatMap((wanted) => candidates.filter(({ verdict }) => verdict === wanted));
  return (
    <ShortList items={bestFirst} first={3}>
      {({ machine, accountId, verdict, reason, ...candidate }) => (
        <li key={facts(machine, accountId)} className="row">
          <MarkIcon {...VERDICTS[verdict]} />
          <div className="row-words">
            {facts(machine, accountNameOf(candidate))}
            <small>{facts(VERDICTS[verdict].label, reason)}</small>
          </div>
        </li>
      )}
    </ShortList>
  );
}
