import type { Task } from '@leeway/protocol';
import { durationWords, MINUTE_MS } from '@leeway/protocol/durations';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { hub } from '../hub/client.js';
import { accountPath } from '../shell/destinations.js';
import { Section } from '../ui/page.js';
import { Ago, momentWords } from '../ui/time.js';
import { accountWords, capitalised, facts } from '../words.js';
import { Candidates } from './candidates.js';
import { PRIORITIES } from './priorities.js';

function Fact({ name, children }: { name: string; children: ReactNode }): ReactNode {
  if (!children) return null;
  return (
    <>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </>
  );
}

export function Facts({ task }: { task: Task }): ReactNode {
  const { weight, uses, minutes, touches, by } = task.estimate;
  const choice = task.accountChoice;
  return (
    <Section title="Details">
      <dl className="card padded details">
        <Fact name="Submitted">
          <Ago at={task.createdAt} /> by {task.lead?.name ?? 'the owner'}
        </Fact>
        <Fact name="Priority">{PRIORITIES[task.priority]}</Fact>
        <Fact name="Not before">{task.notBefore && momentWords(task.notBefore)}</Fact>
        <Fact name="Backlog">{task.backlog}</Fact>
        <Fact name="Estimate">
          {facts(capitalised(weight), uses.join(', '), `about ${durationWords(minutes * MINUTE_MS)}`)}
          <small>From the {by}</small>
        </Fact>
        <Fact name="Touches">{touches.join(', ')}</Fact>
        <Fact name="Account">
          {choice && (
            <>
              <Link href={accountPath(choice.accountId)}>{facts(accountWords(choice), choice.model)}</Link>
              <small>{choice.reason}</small>
            </>
          )}
        </Fact>
        <Fact name="Machine">{task.machine}</Fact>
        <Fact name="Folder">{task.cwd && <code>{task.cwd}</code>}</Fact>
        <Fact name="Exit code">{task.exitCode?.toString()}</Fact>
        <Fact name="Tools denied">{task.deniedTools.join(', ')}</Fact>
        <Fact name="Id">
          <code>{task.id}</code>
        </Fact>
      </dl>
    </Section>
  );
}

export function Placement({ task: { id, machine, attempts } }: { task: Task }): ReactNode {
  const { data } = useQuery({
    queryKey: ['placement', id, machine, attempts.length],
    queryFn: () => hub.placement(id),
  });
  if (!data?.candidates.length) return null;
  return (
    <Section title="Placement">
      <Candidates candidates={data.candidates} />
    </Section>
  );
}
