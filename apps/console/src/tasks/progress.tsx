import type { Task, Waiting } from '@leeway/protocol';
import { conditionLine } from '@leeway/protocol/condition-line';
import { waitingLine } from '@leeway/protocol/waiting-line';
import type { ReactNode } from 'react';
import { useTimedWords } from '../hub/clock.js';
import { Elapsed } from '../ui/time.js';
import { facts } from '../words.js';

export function WaitingLine({ waiting }: { waiting: Waiting | null }): ReactNode {
  return useTimedWords((nowMs) => (waiting ? waitingLine(waiting, nowMs) : 'About to start'));
}

/** The hub's own words for how a task stands, or else how long it has taken. */
export function Progress({ task }: { task: Task }): ReactNode {
  const {
    condition: { state, label },
    startedAt,
    endedAt,
  } = task;
  const words = useTimedWords((nowMs) => conditionLine(task, nowMs) ?? '');
  if (state === 'waiting') return words || label;
  if (words || !startedAt || (state !== 'running' && !endedAt)) return facts(label, words);
  return (
    <>
      {label} {endedAt ? 'after' : 'for'} <Elapsed from={startedAt} to={endedAt} />
    </>
  );
}
