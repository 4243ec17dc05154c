import type { PacedAccount } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import { CircleHelp, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { hub } from '../hub/client.js';
import { attentionQuery, usageQuery } from '../hub/queries.js';
import { ACCOUNTS } from '../shell/destinations.js';
import { ActionButton } from '../ui/action.js';
import { Empty, Loaded, Page, Section } from '../ui/page.js';
import { Ago, Until } from '../ui/time.js';
import { count, facts, planWords } from '../words.js';
import { accountName, holdOrRelease } from './account-actions.js';
import { AccountMarks, Headline } from './account-marks.js';
import { EndedWindows } from './ended-windows.js';
import { HistorySection } from './history-section.js';
import { holdWithReason } from './hold-dialog.js';
import { PolicyForm } from './policy-form.js';
import { rename } from './rename-dialog.js';
import { WindowBars, WindowBarsKey } from './window-bars.js';

export function AccountPage({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useQuery(usageQuery)}>
      {({ accounts }) => {
        const account = accounts.find((candidate) => candidate.id === id);
        return account ? <AccountDetail account={account} /> : <NoSuchAccount />;
      }}
    </Loaded>
  );
}

function NoSuchAccount(): ReactNode {
  return (
    <Page title="Account" parent={ACCOUNTS}>
      <Empty icon={CircleHelp} title="No linked machine reports this account" />
    </Page>
  );
}

function AccountDetail({ account }: { account: PacedAccount }): ReactNode {
  const history = useQuery({ queryKey: ['accounts', account.id, 'history'], queryFn: () => hub.history(account.id) });
  return (
    <Page
      title={accountName(account)}
      parent={ACCOUNTS}
      summary={
        <div className="cluster">
          {facts(account.plan && planWords(account.plan), account.email)}
          <AccountMarks account={account} />
        </div>
      }
      actions={
        <>
          <ActionButton action={rename(account)} look="quiet" />
          <ActionButton action={account.held ? holdOrRelease(account) : holdWithReason(account)} />
        </>
      }
    >
      <div className="stack">
        <HeadlineAndConcerns account={account} />
        <Loaded query={history}>{({ windows }) => <HistorySection account={account} histories={windows} />}</Loaded>
        <div className="columns">
          <div className="stack">
            <Section title="Now" aside={<WindowBarsKey />}>
              <div className="card padded account-now">
                <WindowBars usage={account.usage} />
                <Standing account={account} />
              </div>
            </Section>
            {history.data && <EndedWindows ended={history.data.ended} />}
          </div>
          <Section title="Policy">
            <PolicyForm account={account} />
          </Section>
        </div>
      </div>
    </Page>
  );
}

function HeadlineAndConcerns({ account }: { account: PacedAccount }): ReactNode {
  const concerns = useQuery(attentionQuery).data?.filter(({ accountId }) => accountId === account.id);
  return (
    <div className="account-concerns">
      <strong>
        <Headline account={account} />
      </strong>
      {concerns?.map(({ tone, words }) => (
        <p key={words} className="note" data-tone={tone}>
          <TriangleAlert />
          {words}
        </p>
      ))}
    </div>
  );
}

function Standing({ account }: { account: PacedAccount }): ReactNode {
  const { rank, reason, usage, machines, seats, benches } = account;
  return (
    <dl className="details">
      <dt>{rank ? `Rank ${rank}` : 'Unranked'}</dt>
      <dd>{reason}</dd>
      <dt>Reading</dt>
      <dd>{usage ? <Ago at={usage.observedAt} /> : 'None yet'}</dd>
      <dt>Machines</dt>
      <dd>{machines.join(', ')}</dd>
      <dt>Seats</dt>
      <dd>{seats > 0 ? count(seats, 'live seat') : 'None'}</dd>
      {benches.length > 0 && <dt>Benched</dt>}
      {benches.map(({ model, until }) => (
        <dd key={model}>
          {model ?? 'Every model'}, back <Until at={until} />
        </dd>
      ))}
    </dl>
  );
}
