import type { Lead } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { hub } from '../hub/client.js';
import { refresh, useIsOwner } from '../hub/queries.js';
import { Dialog } from '../ui/dialog.js';
import { openDialog } from '../ui/dialogs.js';
import { Form } from '../ui/form.js';
import { Loaded } from '../ui/page.js';
import { ShortList } from '../ui/short-list.js';
import { Ago } from '../ui/time.js';

export function openWakes(lead: Lead): void {
  openDialog(<WakesDialog lead={lead} />);
}

function WakesDialog({ lead: { id, name } }: { lead: Lead }): ReactNode {
  const unread = useQuery({ queryKey: ['round', 'wakes', id], queryFn: () => hub.wakes(id, { unread: true }) });

  async function markRead(): Promise<void> {
    await hub.readWakes(id, { ids: unread.data?.wakes.map((wake) => wake.id) ?? [] });
    await refresh('round');
  }

  return (
    <Dialog title={`Unread wakes for ${name}`}>
      <div className="dialog-body">
        <Loaded query={unread}>
          {({ wakes }) => (
            <ShortList items={wakes.toReversed()} first={6}>
              {(wake) => (
                <li key={wake.id} className="row">
                  <p className="row-words">
                    {wake.text}
                    <small>
                      <Ago at={wake.createdAt} />
                    </small>
                  </p>
                </li>
              )}
            </ShortList>
          )}
        </Loaded>
      </div>
      {useIsOwner() && (
        <Form label="Mark as read" look="plain" onSubmit={markRead}>
          <small>Looking changes nothing. Once marked as read, a wake is no longer delivered to its lead.</small>
        </Form>
      )}
    </Dialog>
  );
}
