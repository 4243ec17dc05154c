import './accounts.css';
import type { PacedAccount } from '@leeway/protocol';
import { HARNESS_NAMES } from '@leeway/protocol/harnesses';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useMemo } from 'react';
import { usageQuery } from '../hub/queries.js';
import { ACCOUNTS } from '../shell/destinations.js';
import { NothingMatches, SearchBox, Segments, useFilter } from '../ui/filters.js';
import { LongList } from '../ui/long-list.js';
import { Loaded, Page } from '../ui/page.js';
import { facts, HARNESS_TITLES, matcher } from '../words.js';
import { accountName } from './account-actions.js';
import { AccountRow } from './account-row.js';
import { NoAccounts } from './no-accounts.js';
import { WeekAheadSection } from './week-ahead.js';
import { WindowBarsKey } from './window-bars.js';

export function AccountsPage(): ReactNode {
  return (
    <Page title={ACCOUNTS.title} summary="Ranked by spare capacity: the quota that would otherwise expire unused.">
      <Loaded query={useQuery(usageQuery)}>
        {({ accounts }) => (accounts.length > 0 ? <Ranking accounts={accounts} /> : <NoAccounts />)}
      </Loaded>
    </Page>
  );
}

function Ranking({ accounts }: { accounts: PacedAccount[] }): ReactNode {
  const [harness, setHarness] = useFilter('harness', 'all');
  const [search, setSearch] = useFilter('search');
  const shown = useMemo(() => {
    const matches = matcher(search);
    return accounts
      .filter((account) => harness === 'all' || account.harness === harness)
      .filter((account) => matches(facts(accountName(account), account.email, ...account.machines)));
  }, [accounts, harness, search]);
  const firstOfHarness = HARNESS_NAMES.map((name) => shown.find((account) => account.harness === name));
  const harnessOptions = HARNESS_NAMES.map((value) => ({
    value,
    label: HARNESS_TITLES[value],
    total: accounts.filter((account) => account.harness === value).length,
  }));

  return (
    <>
      <div className="toolbar">
        <Segments
          label="Harness"
          options={[{ value: 'all', label: 'All', total: accounts.length }, ...harnessOptions]}
          value={harness}
          onChange={setHarness}
        />
        <SearchBox label="Filter accounts" value={search} onChange={setSearch} />
      </div>
      {shown.length === 0 ? (
        <NothingMatches />
      ) : (
        <div className="stack">
          <WeekAheadSection shown={shown} />
          <LongList label="Ranking" items={shown} itemHeight={120} className="card divided">
            {(account) => (
              <>
                {firstOfHarness.includes(account) && (
                  <header className="list-heading">
                    <h2>{HARNESS_TITLES[account.harness]}</h2>
                    <WindowBarsKey />
                  </header>
                )}
                <AccountRow account={account} />
              </>
            )}
          </LongList>
        </div>
      )}
    </>
  );
}
