import { useQuery } from '@tanstack/react-query';
import { Gauge } from 'lucide-react';
import type { ReactNode } from 'react';
import { machinesQuery } from '../hub/queries.js';
import { LINK_MACHINE } from '../machines/link-dialog.js';
import { ActionButton } from '../ui/action.js';
import { Empty } from '../ui/page.js';

export function NoAccounts(): ReactNode {
  const searched = useQuery(machinesQuery).data?.flatMap(({ info }) => info?.searched ?? []) ?? [];
  return (
    <Empty icon={Gauge} title="No accounts yet">
      <p>
        Sign in with <code>claude auth login</code> or <code>codex login</code> on a linked machine, and the account
        appears here by itself. To look around first, run <code>leeway demo</code>.
      </p>
      {searched.length > 0 && <small>Looked in {[...new Set(searched)].slice(0, 8).join(', ')}</small>}
      <ActionButton action={LINK_MACHINE} />
    </Empty>
  );
}
