import './meter.css';
import type { ReactNode } from 'react';

interface MeterProps {
  /** The whole bar in words, for a screen reader and a tooltip. */
  words: string;
  /** Null draws an outline with no track, so that unknown never looks like empty. */
  usedPercent: number | null;
  /** Promised, and not used yet. */
  bookedPercent?: number;
  markPercent?: number;
  look: 'normal' | 'warning' | 'danger' | 'stale';
}

const share = (percent: number): string => `${Math.max(0, Math.min(percent, 100))}%`;

export function Meter({ words, usedPercent, bookedPercent = 0, markPercent, look }: MeterProps): ReactNode {
  return (
    <div
      className="meter"
      data-look={usedPercent === null ? 'unknown' : look}
      role="img"
      aria-label={words}
      title={words}
    >
      <div className="meter-track">
        {usedPercent !== null && <span className="meter-used" style={{ width: share(usedPercent) }} />}
        <span className="meter-booked" style={{ width: share(bookedPercent) }} />
      </div>
      {markPercent !== undefined && <span className="meter-mark" style={{ left: share(markPercent) }} />}
    </div>
  );
}

export function MeterKey({ used, booked, mark }: { used: string; booked?: string; mark: string }): ReactNode {
  return (
    <small className="meter-key" aria-hidden>
      <span className="meter-used" /> {used}
      {booked && <span className="meter-booked" />} {booked}
      <span className="meter-mark" /> {mark}
    </small>
  );
}
