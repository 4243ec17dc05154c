import type { Task, Waiting } from '@leeway/protocol';
import { waitingLine } from '@leeway/protocol/waiting-line';
import type { ReactNode } from 'react';
import { useTimedWords } from '../hub/clock.js';
import { Ago, Elapsed } from '../ui/time.js';
import { facts } from '../words.js';

export function WaitingLine({ waiting }: { waiting: Waiting | null }): ReactNode {
  return useTimedWords((nowMs) => (waiting ? waitingLine(waiting, nowMs) : 'About to start'));
}

/** The hub's own words for how a task stands, with the time that goes with them. */
export function Progress({ task: { condition, waiting, startedAt, endedAt } }: { task: Task }): ReactNode {
  const { state, label, words, since } = condition;
  if (state === 'waiting' && waiting) return <WaitingLine waiting={waiting} />;
  if (since) {
    return (
      <>
        {facts(label, words)} · last heard <Ago at={since} />
      </>
    );
  }
  if (words || !startedAt || (state !== 'running' && !endedAt)) return facts(label, words);
  return (
    <>
      {label} {endedAt ? 'after' : 'for'} <Elapsed from={startedAt} to={endedAt} />
    </>
  );
}
