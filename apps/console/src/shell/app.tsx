import './shell.css';
import { useQuery } from '@tanstack/react-query';
import { Compass, WifiOff } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { AccountPage } from '../accounts/account-page.js';
import { AccountsPage } from '../accounts/accounts-page.js';
import { savedToken } from '../hub/client.js';
import { connect, connection } from '../hub/connection.js';
import { meQuery, queryClient } from '../hub/queries.js';
import { isSigningIn } from '../hub/sign-in.js';
import { MachinesPage } from '../machines/machines-page.js';
import { usePaletteShortcut } from '../palette/palette.js';
import { RoundPage } from '../round/round-page.js';
import { SettingsPage } from '../settings/settings-page.js';
import { useStore } from '../store.js';
import { TaskPage } from '../tasks/task-page.js';
import { TasksPage } from '../tasks/tasks-page.js';
import { closeDialogs, OpenDialogs } from '../ui/dialogs.js';
import { forgetDrafts } from '../ui/drafts.js';
import { Empty, Page } from '../ui/page.js';
import { ACCOUNTS, MACHINES, ROUND, SETTINGS, TASKS } from './destinations.js';
import { Notices } from './notices.js';
import { Sidebar } from './sidebar.js';
import { SignedOut } from './signed-out.js';

// What one token was shown is not another's to see.
savedToken.subscribe(() => {
  queryClient.clear();
  closeDialogs();
  forgetDrafts();
});

// wouter announces each new page. Going back is left to the browser, which restores the scroll.
addEventListener('pushState', () => scrollTo(0, 0));

export function App(): ReactNode {
  const token = useStore(savedToken);
  const isWaiting = useStore(isSigningIn);
  return (
    <>
      {!isWaiting && (token ? <Console key={token} token={token} /> : <SignedOut />)}
      <Notices />
    </>
  );
}

function Console({ token }: { token: string }): ReactNode {
  const state = useStore(connection);
  const { isFetched } = useQuery(meQuery);
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);

  useEffect(() => connect(token), [token]);
  useEffect(() => {
    main.current?.focus({ preventScroll: true });
  }, [path]);
  usePaletteShortcut();

  return (
    <div className="shell">
      <Sidebar />
      <main ref={main} tabIndex={-1}>
        {state === 'lost' && (
          <p className="connection-lost note" data-tone="warning" role="alert">
            <WifiOff />
            The connection to the hub is lost, so this page may be out of date. Reconnecting…
          </p>
        )}
        {/* A page asks only once the socket listens, so no change falls between the two. */}
        {state !== 'connecting' && isFetched && <CurrentPage />}
      </main>
      <OpenDialogs />
    </div>
  );
}

function CurrentPage(): ReactNode {
  return (
    <Switch>
      <Route path={ROUND.path} component={RoundPage} />
      <Route path={ACCOUNTS.path} component={AccountsPage} />
      <Route path="/accounts/:id">{({ id }) => <AccountPage key={id} id={id} />}</Route>
      <Route path={TASKS.path} component={TasksPage} />
      <Route path="/tasks/:id">{({ id }) => <TaskPage key={id} id={id} />}</Route>
      <Route path={MACHINES.path} component={MachinesPage} />
      <Route path={SETTINGS.path} component={SettingsPage} />
      <Page title="Not found" parent={ROUND}>
        <Empty icon={Compass} title="There is no page at this address" />
      </Page>
    </Switch>
  );
}
