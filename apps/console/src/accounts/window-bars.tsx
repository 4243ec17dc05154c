import './window-bars.css';
import type { PacedAccount, PacedWindow } from '@leeway/protocol';
import type { ReactNode } from 'react';
import { Meter, MeterKey } from '../ui/meter.js';
import { Until } from '../ui/time.js';
import { facts, percentWords, windowWords } from '../words.js';
import { measuredPercent, usedWords } from './account-words.js';

export function WindowBars({ usage }: Pick<PacedAccount, 'usage'>): ReactNode {
  if (!usage?.windows.length) {
    return (
      <div className="window-bars">
        <div className="window-bar">
          <span>Usage</span>
          <Meter words="Usage is unknown" usedPercent={null} look="normal" />
          <small className="window-unmeasured">No reading</small>
        </div>
      </div>
    );
  }
  return (
    <div className="window-bars">
      {usage.windows.map((window) => (
        <WindowBar key={window.id} window={window} stale={usage.stale} />
      ))}
    </div>
  );
}

function WindowBar({ window, stale }: { window: PacedWindow; stale: boolean }): ReactNode {
  const { id, bookedPercent, pace, resetsAt } = window;
  const usedPercent = measuredPercent(window);
  const used = usedWords(window, stale);
  const words = facts(
    `${windowWords(id)}: ${used}${usedPercent === null ? '' : ' used'}`,
    bookedPercent > 0 && `${percentWords(bookedPercent)} booked`,
    usedPercent !== null && `an even pace would be at ${percentWords(pace.evenPercent)}`,
  );
  return (
    <div className="window-bar">
      <span className="truncated">{windowWords(id)}</span>
      <Meter
        words={words}
        usedPercent={usedPercent}
        bookedPercent={bookedPercent}
        markPercent={usedPercent === null ? undefined : pace.evenPercent}
        look={stale ? 'stale' : lookOf(window)}
      />
      {usedPercent === null ? (
        <small className="window-unmeasured">{used}</small>
      ) : (
        <>
          {stale ? <small>{used}</small> : <strong>{used}</strong>}
          <small>
            {resetsAt && (
              <>
                resets <Until at={resetsAt} />
              </>
            )}
          </small>
        </>
      )}
    </div>
  );
}

function lookOf({ usedPercent, pace }: PacedWindow): 'normal' | 'warning' | 'danger' {
  if ((usedPercent ?? 0) >= 100) return 'danger';
  return pace.runsOutAt ? 'warning' : 'normal';
}

export function WindowBarsKey(): ReactNode {
  return <MeterKey used="Used" booked="Booked" mark="Even pace" />;
}
