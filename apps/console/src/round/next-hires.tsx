import type { PacedAccount, Recommendation, Round } from '@leeway/protocol';
import { HARNESS_NAMES } from '@leeway/protocol/harnesses';
import { accountNameOf } from '@leeway/protocol/account-words';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Headline } from '../accounts/account-marks.js';
import { machineWords } from '../accounts/account-words.js';
import { NoAccounts } from '../accounts/no-accounts.js';
import { WindowBars, WindowBarsKey } from '../accounts/window-bars.js';
import { usageQuery } from '../hub/queries.js';
import { accountPath } from '../shell/destinations.js';
import { Section } from '../ui/page.js';
import { facts, HARNESS_TITLES, planWords } from '../words.js';

export function NextHires({ recommendations }: Pick<Round, 'recommendations'>): ReactNode {
  const accounts = useQuery(usageQuery).data?.accounts;
  if (recommendations.length === 0) return <NoAccounts />;
  const inSteadyOrder = HARNESS_NAMES.flatMap((name) => recommendations.filter(({ harness }) => harness === name));
  return (
    <Section title="Next hires" aside={<WindowBarsKey />}>
      <div className="next-hires">
        {inSteadyOrder.map((recommendation) => (
          <NextHire
            key={recommendation.harness}
            recommendation={recommendation}
            account={accounts?.find(({ id }) => id === recommendation.accountId)}
          />
        ))}
      </div>
    </Section>
  );
}

function NextHire({ recommendation, account }: { recommendation: Recommendation; account?: PacedAccount }): ReactNode {
  const { harness, accountId, reason } = recommendation;
  return (
    <article className="card padded next-hire" aria-label={`Next ${HARNESS_TITLES[harness]} hire`}>
      <header>
        <h3>
          <span className="muted">{HARNESS_TITLES[harness]}</span>{' '}
          {accountId ? <Link href={accountPath(accountId)}>{accountNameOf(recommendation)}</Link> : 'has no next hire'}
        </h3>
        {account && <small>{facts(account.plan && planWords(account.plan), machineWords(account.machines))}</small>}
      </header>
      {account && <WindowBars usage={account.usage} />}
      {account ? (
        <details>
          <summary>
            <strong>
              <Headline account={account} />
            </strong>
          </summary>
          <small>{reason}</small>
        </details>
      ) : (
        <small>{reason}</small>
      )}
    </article>
  );
}
