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
import { count, facts, percentWords } from '../words.js';
import { accountName } from './account-actions.js';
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
      <Loaded query={query}>{(week) => <Week week={week} ids={new Set(shown.map(({ id }) => id))} />}</Loaded>
    </Section>
  );
}

function Week({ week, ids }: { week: WeekAhead; ids: ReadonlySet<string> }): ReactNode {
  const fromMs = Date.parse(week.observedAt);
  const soonestFirst = week.accounts
    .filter(({ accountId }) => ids.has(accountId))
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
        {(account) => <WeekRow key={account.accountId} account={account} fromMs={fromMs} />}
      </ShortList>
      <p className="week-verdict">
        {week.harnesses.map(({ harness, lasts, words }) => (
          <small key={harness} className="toned" data-tone={lasts === false ? 'warning' : 'neutral'}>
            {words}
          </small>
        ))}
        <small>
          {week.spareWaiting > 0 ? `${count(week.spareWaiting, 'spare task')} waiting.` : 'No spare work is waiting.'}
        </small>
      </p>
    </div>
  );
}

function outlookWords({ usedPercent, runsOutAt, expiresPercent }: AccountAhead): string {
  if (usedPercent === null) return 'Usage unknown';
  if (usedPercent >= 100) return 'Used up';
  if (runsOutAt) return `Runs out ${weekdayWords(runsOutAt)}`;
  return expiresPercent === null ? 'Too early to tell' : `About ${percentWords(expiresPercent)} would expire`;
}

const polygon = (corners: Corner[]): string => corners.map(([x, left]) => `${x},${100 - left}`).join(' ');

const WeekRow = memo(function WeekRow({ account, fromMs }: { account: AccountAhead; fromMs: number }): ReactNode {
  const { accountId, usedPercent, resetsAt, runsOutAt, basis, spare } = account;
  const shapes = weekShapes(account, fromMs);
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
        {facts(outlookWords(account), resetsAt && `resets ${weekdayWords(resetsAt)}`)}
        {spare && (
          <span>{`Spare work may use ${percentWords(spare.percent)}, from ${weekdayWords(spare.startsAt)}`}</span>
        )}
      </small>
    </li>
  );
});
