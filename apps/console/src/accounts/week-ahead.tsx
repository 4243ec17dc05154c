import './week-ahead.css';
import type { Account, AccountAhead, WeekAhead } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import { hub } from '../hub/client.js';
import { accountPath } from '../shell/destinations.js';
import { Loaded, Section } from '../ui/page.js';
import { ShortList } from '../ui/short-list.js';
import { weekdayWords } from '../ui/time.js';
import { count, facts } from '../words.js';
import { accountName } from './account-actions.js';
import { Headline } from './account-marks.js';
import { across, type Corner, midnightsAfter, weekShapes } from './week-shapes.js';

const DAY = new Intl.DateTimeFormat(undefined, { weekday: 'short' });
/** A day's name needs this much of the week to its right. */
const ROOM_FOR_A_NAME = 8;

const KEY = (
  <small className="week-key cluster" aria-hidden>
    <span data-part="left">Quota left</span>
    <span data-part="spare">For spare work</span>
    <span data-part="empty">Run out</span>
    <span data-part="reset">Reset</span>
  </small>
);

export function WeekAheadSection({ shown }: { shown: Account[] }): ReactNode {
  const query = useQuery({ queryKey: ['accounts', 'week-ahead'], queryFn: () => hub.weekAhead() });
  return (
    <Section title="The week ahead" aside={KEY}>
      <Loaded query={query}>{(week) => <Week week={week} shown={shown} />}</Loaded>
    </Section>
  );
}

function Week({ week, shown }: { week: WeekAhead; shown: Account[] }): ReactNode {
  const byId = new Map(shown.map((account) => [account.id, account]));
  const fromMs = Date.parse(week.observedAt);
  const soonestFirst = week.accounts
    .filter(({ accountId }) => byId.has(accountId))
    .sort((one, other) => Date.parse(one.resetsAt ?? '9999') - Date.parse(other.resetsAt ?? '9999'));
  const days = midnightsAfter(fromMs).filter((atMs) => across(atMs, fromMs) < 100 - ROOM_FOR_A_NAME);
  return (
    <div className="week card">
      <div className="week-row week-days" aria-hidden>
        <div className="week-track">
          {days.map((atMs) => (
            <small key={atMs} style={{ left: `${across(atMs, fromMs)}%` }}>
              {DAY.format(atMs)}
            </small>
          ))}
        </div>
      </div>
      <ShortList items={soonestFirst} first={8}>
        {(account) => (
          <WeekRow key={account.accountId} account={account} ranked={byId.get(account.accountId)} fromMs={fromMs} />
        )}
      </ShortList>
      <p className="week-verdict">
        {week.harnesses.map(({ harness, lasts, words }) => (
          <small key={harness} className="toned" data-tone={lasts === false ? 'warning' : 'neutral'}>
            {words}
          </small>
        ))}
        <small>
          {week.spareWaiting > 0 ? `${count(week.spareWaiting, 'spare task')} waiting` : 'No spare work is waiting'}
        </small>
      </p>
    </div>
  );
}

const polygon = (corners: Corner[]): string => corners.map(([x, left]) => `${x},${100 - left}`).join(' ');

interface WeekRowProps {
  account: AccountAhead;
  ranked: Account | undefined;
  fromMs: number;
}

const WeekRow = memo(function WeekRow({ account, ranked, fromMs }: WeekRowProps): ReactNode {
  const { accountId, usedPercent, resetsAt, runsOutAt, basis, spare } = account;
  const shapes = weekShapes(account, fromMs);
  const spareStart = spare && Date.parse(spare.startsAt) > fromMs ? weekdayWords(spare.startsAt) : 'now';
  const reset = resetsAt && across(resetsAt, fromMs);
  const emptyFrom = (usedPercent ?? 0) >= 100 ? 0 : runsOutAt && across(runsOutAt, fromMs);
  return (
    <li className="week-row">
      <Link href={accountPath(accountId)} className="truncated">
        <strong>{accountName(account)}</strong>
      </Link>
      <svg className="week-track" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
        {midnightsAfter(fromMs).map((atMs) => (
          <path key={atMs} data-part="day" d={`M${across(atMs, fromMs)} 0v100`} />
        ))}
        <polygon data-part={basis ? 'left' : 'unprojected'} points={polygon(shapes.left)} />
        <polygon data-part="spare" points={polygon(shapes.spare)} />
        {typeof reset === 'number' && typeof emptyFrom === 'number' && (
          <rect data-part="empty" x={emptyFrom} y={84} width={Math.max(0, reset - emptyFrom)} height={16} />
        )}
        {resetsAt && <path data-part="reset" d={`M${reset ?? 0} 0v100`} />}
      </svg>
      <small className="week-words">
        {ranked && <Headline account={ranked} />}
        <span>{facts(resetsAt && `Resets ${weekdayWords(resetsAt)}`, spare && `spare work from ${spareStart}`)}</span>
      </small>
    </li>
  );
});
