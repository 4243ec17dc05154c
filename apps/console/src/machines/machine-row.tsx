import type { Machine } from '@leeway/protocol';
import { Ban, CircleArrowUp, CircleCheck, History, Pause, TriangleAlert, WifiOff } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { ActionButton } from '../ui/action.js';
import { Badge, type Mark } from '../ui/badge.js';
import { Ago } from '../ui/time.js';
import { count, facts } from '../words.js';
import { drainOrResume } from './machine-actions.js';
import { Places, Resources } from './machine-figures.js';
import { removeMachine } from './remove-dialog.js';

const STATUS_MARKS: Record<Machine['status'], Mark> = {
  online: { label: 'Online', tone: 'good', icon: CircleCheck },
  unheard: { label: 'Unheard', tone: 'warning', icon: WifiOff },
  revoked: { label: 'Removed', tone: 'neutral', icon: Ban },
};

export const MachineRow = memo(function MachineRow({ machine }: { machine: Machine }): ReactNode {
  const { name, status, draining, behind, owesRecount, info, load, capacity, lastHeardAt } = machine;
  return (
    <article className="card machine" aria-label={name}>
      <header>
        <div className="row-words">
          <div className="cluster">
            <h2>{name}</h2>
            <Badge {...STATUS_MARKS[status]} />
            {behind && status !== 'revoked' && <Badge tone="warning" icon={CircleArrowUp} label="Behind the hub" />}
            {owesRecount && status !== 'revoked' && (
              <Badge tone="warning" icon={History} label="Not heard since the restore" />
            )}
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
      {load && status === 'online' && (
        <div className="machine-load">
          <Resources load={load} />
          {capacity && <Places capacity={capacity} heldBy={load.heldBy} />}
        </div>
      )}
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
