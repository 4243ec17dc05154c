import type { Attempt } from '@leeway/protocol';
import type { ReactNode } from 'react';
import { Section } from '../ui/page.js';
import { Elapsed } from '../ui/time.js';
import { accountWords, capitalised, facts, memoryWords, oneDecimal } from '../words.js';

export function Attempts({ attempts }: { attempts: Attempt[] }): ReactNode {
  if (attempts.length === 0) return null;
  return (
    <Section title="Attempts">
      <ol className="card">
        {attempts.map(({ id, number, machine, accountChoice, outcome, reason, startedAt, endedAt, peak }) => (
          <li key={id} className="row">
            <span className="attempt-number muted">{number}</span>
            <div className="row-words">
              {facts(outcomeWords(outcome, startedAt), accountChoice && accountWords(accountChoice), machine)}
              <small>{reason}</small>
              {peak && (
                <small>{`Peaked at ${memoryWords(peak.memoryMiB)} and ${oneDecimal(peak.processors)} processors`}</small>
              )}
            </div>
            <small>{startedAt && <Elapsed from={startedAt} to={endedAt} />}</small>
          </li>
        ))}
      </ol>
    </Section>
  );
}

function outcomeWords(outcome: Attempt['outcome'], startedAt: string | null): string {
  if (outcome === null) return startedAt ? 'Running' : 'Waiting';
  return outcome === 'limit' ? 'Hit a limit' : capitalised(outcome.replaceAll('-', ' '));
}
