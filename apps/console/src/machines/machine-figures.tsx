import type { Capacity, MachineLoad, RoomReason } from '@leeway/protocol';
import type { ReactNode } from 'react';
import { Meter } from '../ui/meter.js';
import { facts, memoryWords, oneDecimal } from '../words.js';

const WHY_WORK_WAITS: Record<RoomReason, string> = {
  stopping: 'Its agent is stopping',
  recovering: 'Its agent is recovering',
  'not-measured': 'Waiting for a measurement',
  memory: 'Memory is short',
  cpu: 'The processor is busy',
  easing: 'Easing back after a busy spell',
};

/** More would be too thin to count. */
const MOST_PLACES_DRAWN = 32;

export function Resources({ load }: { load: MachineLoad }): ReactNode {
  const { processors, memoryMiB, availableMiB, budget, committed, heldBy } = load;
  return (
    <>
      <Resource
        name="Processors"
        used={load.load * processors}
        whole={processors}
        budget={budget.processors}
        committed={committed.processors}
        say={(amount) => String(oneDecimal(amount))}
        isShort={heldBy === 'cpu'}
      />
      <Resource
        name="Memory"
        used={memoryMiB - availableMiB}
        whole={memoryMiB}
        budget={budget.memoryMiB}
        committed={committed.memoryMiB}
        say={memoryWords}
        isShort={heldBy === 'memory'}
      />
    </>
  );
}

interface ResourceProps {
  name: string;
  used: number;
  whole: number;
  budget: number;
  committed: number;
  say: (amount: number) => string;
  isShort: boolean;
}

function Resource({ name, used, whole, budget, committed, say, isShort }: ResourceProps): ReactNode {
  const percent = (amount: number): number => (whole > 0 ? (100 * amount) / whole : 0);
  return (
    <div className="machine-figure">
      <p>
        <span>{name}</span>
        <span>
          <strong>{used > whole ? `All ${say(whole)}` : say(used)}</strong> {used > whole ? 'busy' : `of ${say(whole)}`}
        </span>
      </p>
      <Meter
        words={`${name}: ${say(Math.min(used, whole))} of ${say(whole)} in use, and Leeway’s budget is ${say(budget)}`}
        usedPercent={percent(used)}
        markPercent={percent(budget)}
        look={isShort ? 'warning' : 'normal'}
      />
      <small>{`Tasks take ${say(committed)} of a budget of ${say(budget)}`}</small>
    </div>
  );
}

interface PlacesProps {
  capacity: Capacity;
  heldBy: RoomReason | null;
}

export function Places({ capacity: { atOnce, working, waiting, words }, heldBy }: PlacesProps): ReactNode {
  const whyWorkWaits = heldBy ? WHY_WORK_WAITS[heldBy] : words;
  const length = Math.min(Math.max(atOnce, working, 1), MOST_PLACES_DRAWN);
  return (
    <div className="machine-figure">
      <p>
        <span>At once</span>
        <span>
          <strong>{working}</strong> working{atOnce > 0 && atOnce >= working ? ` of ${atOnce}` : ', and no room'}
        </span>
      </p>
      <div className="machine-places" aria-hidden>
        {Array.from({ length }, (_, place) => (
          <span key={place} data-taken={place < working} />
        ))}
      </div>
      <small className="toned" data-tone={whyWorkWaits ? 'warning' : 'neutral'}>
        {facts(waiting > 0 ? `${waiting} queued` : 'Nothing queued', whyWorkWaits)}
      </small>
    </div>
  );
}
