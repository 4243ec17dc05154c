import type { Capacity, Machine, MachineLoad, RoomReason } from '@leeway/protocol';
import { Ban, CircleCheck, Pause, TriangleAlert, WifiOff } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { ActionButton } from '../ui/action.js';
import { Badge, type Mark } from '../ui/badge.js';
import { Meter } from '../ui/meter.js';
import { Ago } from '../ui/time.js';
import { count, facts, memoryWords, oneDecimal } from '../words.js';
import { drainOrResume, removeMachine } from './machine-actions.js';

const STATUS_MARKS: Record<Machine['status'], Mark> = {
  online: { label: 'Online', tone: 'good', icon: CircleCheck },
  unheard: { label: 'Unheard', tone: 'warning', icon: WifiOff },
  revoked: { label: 'Revoked', tone: 'neutral', icon: Ban },
};

const HELD_BY: Record<RoomReason, string> = {
  stopping: 'Its agent is stopping',
  recovering: 'Its agent is recovering',
  'not-measured': 'Waiting for a measurement',
  memory: 'Memory is short',
  cpu: 'The processor is busy',
  easing: 'Easing back after a busy spell',
};

export const MachineRow = memo(function MachineRow({ machine }: { machine: Machine }): ReactNode {
  const { name, status, draining, info, load, lastHeardAt } = machine;
  return (
    <article className="card machine" aria-label={name}>
      <header>
        <div className="row-words">
          <div className="cluster">
            <h2>{name}</h2>
            <Badge {...STATUS_MARKS[status]} />
            {draining && <Badge tone="warning" icon={Pause} label="Draining" />}
          </div>
          <small>
            {facts(info?.platform, info && `Leeway ${info.version}`, offerWords(machine))}
            {status !== 'online' && lastHeardAt && (
              <>
                {' · last heard '}
                <Ago at={lastHeardAt} />
              </>
            )}
          </small>
        </div>
        <div className="actions">
          <ActionButton action={drainOrResume(machine)} />
          <ActionButton action={removeMachine(machine)} look="quiet" />
        </div>
      </header>
      {load && status === 'online' && <Load load={load} capacity={machine.capacity} />}
      {info?.problems.map((problem) => (
        <p key={problem} className="note" data-tone="warning">
          <TriangleAlert />
          {problem}
        </p>
      ))}
    </article>
  );
});

function offerWords({ status, connected, offer }: Machine): string {
  if (status === 'online' && !connected) return 'Reports only, and takes no tasks';
  if (!offer?.folders.length) return 'Monitoring only';
  return `${count(offer.folders.length, 'allowed folder')}${offer.commands ? ', commands too' : ''}`;
}

function Load({ load, capacity }: { load: MachineLoad; capacity: Capacity | null }): ReactNode {
  const { processors, memoryMiB, availableMiB, budget, committed, heldBy } = load;
  const heldBack = heldBy ? HELD_BY[heldBy] : capacity?.waiting && capacity.words;
  return (
    <div className="machine-load">
      <Resource
        name="Processors"
        amounts={{
          used: load.load * processors,
          whole: processors,
          budget: budget.processors,
          committed: committed.processors,
        }}
        say={(amount) => String(oneDecimal(amount))}
        isShort={heldBy === 'cpu'}
      />
      <Resource
        name="Memory"
        amounts={{
          used: memoryMiB - availableMiB,
          whole: memoryMiB,
          budget: budget.memoryMiB,
          committed: committed.memoryMiB,
        }}
        say={memoryWords}
        isShort={heldBy === 'memory'}
      />
      {capacity && (
        <div className="machine-figure">
          <p>
            <span>At once</span>
            <span>
              <strong>{capacity.working}</strong> working of {capacity.atOnce}
            </span>
          </p>
          <div className="machine-places" aria-hidden>
            {Array.from({ length: Math.min(Math.max(capacity.atOnce, capacity.working, 1), 32) }, (_, place) => (
              <span key={place} data-taken={place < capacity.working} />
            ))}
          </div>
          <small className={heldBack ? 'toned' : undefined} data-tone="warning">
            {facts(capacity.waiting > 0 && `${capacity.waiting} waiting`, heldBack || null) || 'Nothing is waiting'}
          </small>
        </div>
      )}
    </div>
  );
}

interface ResourceProps {
  name: string;
  amounts: Record<'used' | 'whole' | 'budget' | 'committed', number>;
  say: (amount: number) => string;
  isShort: boolean;
}

function Resource({ name, amounts: { used, whole, budget, committed }, say, isShort }: ResourceProps): ReactNode {
  const percent = (amount: number): number => (whole > 0 ? (100 * amount) / whole : 0);
  return (
    <div className="machine-figure">
      <p>
        <span>{name}</span>
        <span>
          <strong>{say(used)}</strong> of {say(whole)}
        </span>
      </p>
      <Meter
        words={`${name}: ${say(used)} of ${say(whole)} in use, and Leeway’s budget is ${say(budget)}`}
        usedPercent={percent(used)}
        markPercent={percent(budget)}
        look={isShort ? 'warning' : 'normal'}
      />
      <small>{`Tasks hold ${say(committed)} of a budget of ${say(budget)}`}</small>
    </div>
  );
}
