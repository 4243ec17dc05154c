import { shellLine } from '@leeway/home/shell-line';
import type { JoinKey } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import { CircleCheck, Plus, RefreshCw, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { askingOnce } from '../hub/client.js';
import { useHasPassed } from '../hub/clock.js';
import { machinesQuery, queryClient, useLinkedMachines } from '../hub/queries.js';
import type { Action } from '../ui/action.js';
import { Button } from '../ui/button.js';
import { Copyable } from '../ui/copyable.js';
import { Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';
import { Loaded } from '../ui/page.js';
import { Until } from '../ui/time.js';

export const LINK_MACHINE: Action = { label: 'Link a machine', icon: Plus, run: () => openDialog(<LinkDialog />) };

interface Offered extends JoinKey {
  /** The ids of the machines that were linked before the key was made. */
  linkedBefore: string[];
}

async function newKey(): Promise<Offered> {
  const machines = await queryClient.query(machinesQuery);
  const linkedBefore = machines.filter(({ status }) => status !== 'revoked').map(({ id }) => id);
  return { ...(await askingOnce().createJoinKey()), linkedBefore };
}

function LinkDialog(): ReactNode {
  const [serial, setSerial] = useState(0);
  // A new key only on request: asking again would change the command while it is being copied.
  const joinKey = useQuery({
    queryKey: ['join-key', serial],
    queryFn: newKey,
    staleTime: 'static',
    refetchInterval: false,
    gcTime: 0,
  });
  return (
    <Dialog title="Link a machine">
      <div className="dialog-body">
        <Loaded query={joinKey}>{(key) => <KeyState offered={key} renew={() => setSerial(serial + 1)} />}</Loaded>
      </div>
    </Dialog>
  );
}

function KeyState({ offered, renew }: { offered: Offered; renew: () => void }): ReactNode {
  const newcomer = useLinkedMachines().find(({ id }) => !offered.linkedBefore.includes(id));
  if (!useHasPassed(offered.expiresAt) && !newcomer) return <JoinCommand {...{ offered }} />;
  return (
    <>
      <p className="note" data-tone={newcomer ? 'good' : 'warning'} role="status">
        {newcomer ? <CircleCheck /> : <TriangleAlert />}
        {newcomer ? `The machine ${newcomer.name} is linked. Each key works once.` : 'That key has expired.'}
      </p>
      {newcomer && <NextSteps />}
      <Button icon={RefreshCw} onClick={renew}>
        Make a new key
      </Button>
    </>
  );
}

function JoinCommand({ offered: { url, key, expiresAt, loopbackOnly } }: { offered: Offered }): ReactNode {
  return (
    <>
      {loopbackOnly && (
        <p className="note" data-tone="warning">
          <TriangleAlert />
          <span>
            Only its own machine can reach this hub. To open it to others, restart it with{' '}
            <code>leeway up --host 0.0.0.0</code>, and come back for a new command.
          </span>
        </p>
      )}
      <p className="muted">
        Run this on the other machine. The key works once, and expires <Until at={expiresAt} />.
      </p>
      <Copyable text={shellLine(['leeway', 'join', url, key])} />
      <NextSteps />
    </>
  );
}

function NextSteps(): ReactNode {
  return (
    <p className="muted">
      Then start <code>leeway agent</code> there. Linking grants monitoring only: it runs tasks only in folders that you
      name there with <code>leeway allow</code>.
    </p>
  );
}
