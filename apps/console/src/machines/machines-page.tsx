import './machines.css';
import type { Machine } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import { Server } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { machinesQuery, meQuery } from '../hub/queries.js';
import { MACHINES } from '../shell/destinations.js';
import { ActionButton } from '../ui/action.js';
import { NothingMatches, SearchBox, useFilter } from '../ui/filters.js';
import { LongList } from '../ui/long-list.js';
import { MeterKey } from '../ui/meter.js';
import { Empty, Loaded, Page } from '../ui/page.js';
import { matcher } from '../words.js';
import { LINK_MACHINE } from './link-dialog.js';
import { MachineRow } from './machine-row.js';

const byName = new Intl.Collator(undefined, { numeric: true });

export function MachinesPage(): ReactNode {
  return (
    <Page
      title={MACHINES.title}
      summary={`What each has room for, right now. The hub runs Leeway ${useQuery(meQuery).data?.version ?? ''}.`}
      actions={<ActionButton action={LINK_MACHINE} look="primary" />}
    >
      <Loaded query={useQuery(machinesQuery)}>
        {(machines) => (machines.length > 0 ? <MachineList machines={machines} /> : <NoMachines />)}
      </Loaded>
    </Page>
  );
}

function MachineList({ machines }: { machines: Machine[] }): ReactNode {
  const [search, setSearch] = useFilter('search');
  const shown = useMemo(() => {
    const matches = matcher(search);
    const isRevoked = ({ status }: Machine): number => Number(status === 'revoked');
    return machines
      .filter(({ name, status, behind }) => matches(`${name} ${status} ${behind ? 'behind' : ''}`))
      .sort((one, other) => isRevoked(one) - isRevoked(other) || byName.compare(one.name, other.name));
  }, [machines, search]);
  return (
    <>
      <div className="toolbar">
        <MeterKey used="In use" mark="Leeway’s budget" />
        <SearchBox label="Filter machines" value={search} onChange={setSearch} />
      </div>
      {shown.length === 0 ? (
        <NothingMatches />
      ) : (
        <LongList label="Machines" items={shown} itemHeight={150} gap={14}>
          {(machine) => <MachineRow machine={machine} />}
        </LongList>
      )}
    </>
  );
}

function NoMachines(): ReactNode {
  return (
    <Empty icon={Server} title="No machines yet">
      <p>Link a machine, and Leeway finds its Claude Code and Codex accounts and watches how much room it has.</p>
    </Empty>
  );
}
