import { shellLine } from '@leeway/home/shell-line';
import { useQuery } from '@tanstack/react-query';
import { Plus, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { hub } from '../hub/client.js';
import type { Action } from '../ui/action.js';
import { Copyable } from '../ui/copyable.js';
import { Dialog, openDialog } from '../ui/dialog.js';
import { Loaded } from '../ui/page.js';
import { Until } from '../ui/time.js';

export const LINK_MACHINE: Action = { label: 'Link a machine', icon: Plus, run: () => openDialog(<LinkDialog />) };

function LinkDialog(): ReactNode {
  // One key each time the dialog opens: asking again would change the command while it is being copied.
  const joinKey = useQuery({
    queryKey: ['join-key'],
    queryFn: () => hub.createJoinKey(),
    staleTime: 'static',
    refetchInterval: false,
    gcTime: 0,
  });
  return (
    <Dialog title="Link a machine">
      <div className="dialog-body">
        <Loaded query={joinKey}>
          {({ url, key, expiresAt, loopbackOnly }) => (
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
              <p className="muted">
                Then start <code>leeway agent</code> there. Linking grants monitoring only: it runs tasks only in
                folders that you name there with <code>leeway allow</code>.
              </p>
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
