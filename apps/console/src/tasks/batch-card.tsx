import type { Machine } from '@leeway/protocol';
import { Gauge } from 'lucide-react';
import type { ReactNode } from 'react';
import { Ago } from '../ui/time.js';
import { facts } from '../words.js';
import { capacityLines, type KnownBatch } from './batches.js';
import { TaskLine } from './task-line.js';
import { TASK_MARKS } from './task-marks.js';

export function BatchCard({ batch, machines }: { batch: KnownBatch; machines: Machine[] }): ReactNode {
  const [{ lead, createdAt, title }] = batch.tasks;
  const lines = capacityLines(batch, (name) => machines.find((machine) => machine.name === name)?.capacity);
  const tally = Object.entries(TASK_MARKS).map(([status, { label }]) => {
    const total = batch.tasks.filter((task) => task.status === status).length;
    return total > 0 && `${total} ${label.toLowerCase()}`;
  });
  return (
    <article className="card" aria-label={`Batch starting with ${title}`}>
      <header className="list-heading">
        <div className="cluster">
          <h2>{lead?.name ?? 'Owner'}</h2>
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
      <ul>
        {batch.tasks.map((task) => (
          <TaskLine key={task.id} task={task} />
        ))}
      </ul>
    </article>
  );
}
