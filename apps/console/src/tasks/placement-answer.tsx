import type { Placement } from '@leeway/protocol';
import { CircleCheck, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { accountWords, facts } from '../words.js';
import { Candidates } from './candidates.js';
import { WaitingLine } from './progress.js';

export function PlacementAnswer({ placement }: { placement: Placement }): ReactNode {
  const { machine, accountChoice, waiting, candidates } = placement;
  return (
    <>
      {machine ? (
        <p className="note" data-tone="good">
          <CircleCheck />
          {`It fits: ${facts(machine, accountChoice && accountWords(accountChoice))}`}
        </p>
      ) : (
        <p className="note" data-tone="warning">
          <Hourglass />
          <span>It would wait. {waiting ? <WaitingLine waiting={waiting} /> : 'No machine can take it now.'}</span>
        </p>
      )}
      {candidates.length > 0 && <Candidates candidates={candidates} />}
    </>
  );
}
