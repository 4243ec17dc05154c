import type { Attempt } from '@leeway/protocol';
import { tokenWords } from '@leeway/protocol/digest-words';
import type { ReactNode } from 'react';
import { Section } from '../ui/page.js';
import { Elapsed, momentWords } from '../ui/time.js';
import { accountWords, capitalised, facts, memoryWords, oneDecimal } from '../words.js';

export function Attempts({ attempts, label }: { attempts: Attempt[]; label: string }): ReactNode {
  if (attempts.length === 0) return null;
  return (
    <Section title="Attempts">
      <ol className="card">
        {attempts.map((attempt, index) => (
          <AttemptRow key={attempt.id} attempt={attempt} before={attempts[index - 1]} label={label} />
        ))}
      </ol>
    </Section>
  );
}

interface AttemptRowProps {
  attempt: Attempt;
  before: Attempt | undefined;
  /** The task's condition, which is also that of an attempt that has not ended. */
  label: string;
}

function AttemptRow({ attempt, before, label }: AttemptRowProps): ReactNode {
  const { number, outcome, reason, startedAt, endedAt, peak, tokens } = attempt;
  const isHandOn = before && placeWords(before) !== placeWords(attempt);
  return (
    <li className="row">
      <span className="task-number muted">{number}</span>
      <div className="row-words">
        {facts(outcome ? outcomeWords(outcome) : label, placeWords(attempt))}
        <small>{facts(isHandOn && `Handed on from ${placeWords(before)}`, startedAt && momentWords(startedAt))}</small>
        <small>{reason}</small>
        <small>{tokens && `Tokens: ${tokenWords(tokens)}`}</small>
        <small>
          {peak && `Peaked at ${memoryWords(peak.memoryMiB)} and ${oneDecimal(peak.processors)} processors`}
        </small>
      </div>
      <small>{startedAt && <Elapsed from={startedAt} to={endedAt} />}</small>
    </li>
  );
}

function placeWords({ accountChoice, machine }: Attempt): string {
  return accountChoice ? `${accountWords(accountChoice)} on ${machine}` : machine;
}

function outcomeWords(outcome: NonNullable<Attempt['outcome']>): string {
  return outcome === 'limit' ? 'Hit a limit' : capitalised(outcome.replaceAll('-', ' '));
}
