import type { Machine } from '@leeway/protocol';
import { Gauge } from 'lucide-react';
import type { ReactNode } from 'react';
import { Ago } from '../ui/time.js';
import { facts } from '../words.js';
import { capacityLines, type KnownBatch } from './batches.js';
import { TaskLine } from './task-line.js';

export function BatchCard({ batch, machines }: { batch: KnownBatch; machines: Machine[] }): ReactNode {
  const [{ lead, backlog, createdAt, title }] = batch.tasks;
  const lines = capacityLines(batch, (name) => machines.find((machine) => machine.name === name)?.capacity);
  const byState = Map.groupBy(batch.tasks, ({ condition }) => condition.state);
  const tally = [...byState].map(([state, { length }]) => `${length} ${state}`);
  return (
    <article className="card" aria-label={`Batch starting with ${title}`}>
      <header className="list-heading">
        <div className="cluster">
          <h2>{facts(lead?.name ?? 'Owner', backlog)}</h2>
          <small>
            {facts(...tally)} · <Ago at={createdAt} />
          </small>
        </div>
        {lines.map((line) => (
          <small key={line} className="capacity-line toned" data-tone="warning">
            <Gauge />
            {line}
          </small>
        ))}
      </header>
      <ul className="divided">
        {batch.tasks.map((task) => (
          <li key={task.id}>
            <TaskLine task={task} />
          </li>
        ))}
      </ul>
    </article>
  );
}
