import type { PacedAccount } from '@leeway/protocol';
import { isSetAside } from '@leeway/protocol/account-words';
import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import { accountPath } from '../shell/destinations.js';
import { ActionButton } from '../ui/action.js';
import { Ago } from '../ui/time.js';
import { count, facts, planWords } from '../words.js';
import { accountName, holdOrRelease } from './account-actions.js';
import { AccountMarks, Headline, PolicyMarks } from './account-marks.js';
import { machineWords, remarkWords } from './account-words.js';
import { WindowBars } from './window-bars.js';

export const AccountRow = memo(function AccountRow({ account }: { account: PacedAccount }): ReactNode {
  const { id, name, nextHire, rank, plan, email, machines, seats, usage, policy } = account;
  return (
    <article className="account" aria-label={accountName(account)}>
      <span className="account-rank" data-next={nextHire} role="img" aria-label={rank ? `Rank ${rank}` : 'Unranked'}>
        {rank ?? '–'}
      </span>
      <div className="account-name">
        <div className="cluster">
          <h3>
            <Link href={accountPath(id)}>{name}</Link>
          </h3>
          <AccountMarks account={account} />
        </div>
        <small className="truncated">{facts(plan && planWords(plan), email)}</small>
        <small>
          {facts(machineWords(machines), seats > 0 && count(seats, 'seat'))}
          {usage && (
            <>
              {' · read '}
              <Ago at={usage.observedAt} />
            </>
          )}
        </small>
      </div>
      <WindowBars usage={usage} />
      <div className="account-action">
        <ActionButton action={holdOrRelease(account)} />
      </div>
      <div className="account-reason">
        <strong>{!isSetAside(account) && <Headline account={account} />}</strong>
        <PolicyMarks policy={policy} />
        <small>{account.eligible ? remarkWords(account) : account.reason}</small>
      </div>
    </article>
  );
});
