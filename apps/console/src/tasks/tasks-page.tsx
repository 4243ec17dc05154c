import './tasks.css';
import type { Task, TaskStatus } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import { ChevronDown, ListChecks } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { machinesQuery } from '../hub/queries.js';
import { TASKS } from '../shell/destinations.js';
import { ActionButton } from '../ui/action.js';
import { Button } from '../ui/button.js';
import { NothingMatches, SearchBox, Segments, useFilter } from '../ui/filters.js';
import { LongList } from '../ui/long-list.js';
import { Empty, Loaded, Page } from '../ui/page.js';
import { matcher } from '../words.js';
import { BatchCard } from './batch-card.js';
import { groupIntoBatches } from './batches.js';
import { NEW_TASK } from './new-task-dialog.js';
import { useTasks } from './use-tasks.js';

const VIEWS: { value: string; label: string; statuses?: TaskStatus[] }[] = [
  { value: 'all', label: 'All' },
  { value: 'running', label: 'Running', statuses: ['running'] },
  { value: 'waiting', label: 'Waiting', statuses: ['queued'] },
  { value: 'failed', label: 'Failed', statuses: ['failed', 'lost'] },
];

export function TasksPage(): ReactNode {
  const { tasks, isLoading, error, loadOlder } = useTasks();
  const data = tasks.size === 0 && (isLoading || error) ? undefined : tasks;
  return (
    <Page
      title={TASKS.title}
      summary="Each starts when its machine has room, and says why while it waits."
      actions={<ActionButton action={NEW_TASK} look="primary" />}
    >
      <Loaded query={{ data, error }}>{({ size }) => (size > 0 ? <Batches tasks={tasks} /> : <NoTasks />)}</Loaded>
      {loadOlder && (
        <div className="older-tasks">
          <Button icon={ChevronDown} onClick={loadOlder}>
            Load older tasks
          </Button>
        </div>
      )}
    </Page>
  );
}

function Batches({ tasks }: { tasks: ReadonlyMap<string, Task> }): ReactNode {
  const [view, setView] = useFilter('view', 'all');
  const [search, setSearch] = useFilter('search');
  const { data: machines = [] } = useQuery(machinesQuery);

  const batches = useMemo(() => groupIntoBatches(tasks.values()), [tasks]);
  const options = useMemo(() => {
    const all = [...tasks.values()];
    return VIEWS.map((option) => ({ ...option, total: all.filter((task) => isIn(option.statuses, task)).length }));
  }, [tasks]);
  // A batch shows whole when any part matches, since its parts explain each other's waits.
  const shown = useMemo(() => {
    const statuses = VIEWS.find(({ value }) => value === view)?.statuses;
    const matches = matcher(search);
    return batches.filter((batch) => batch.tasks.some((task) => isIn(statuses, task) && matches(searchText(task))));
  }, [batches, view, search]);

  return (
    <>
      <div className="toolbar">
        <Segments label="Status" options={options} value={view} onChange={setView} />
        <SearchBox label="Filter tasks" value={search} onChange={setSearch} />
      </div>
      {shown.length === 0 ? (
        <NothingMatches />
      ) : (
        <LongList label="Batches" items={shown} itemHeight={300} gap={14}>
          {(batch) => <BatchCard batch={batch} machines={machines} />}
        </LongList>
      )}
    </>
  );
}

function isIn(statuses: TaskStatus[] | undefined, { status }: Task): boolean {
  return statuses?.includes(status) ?? true;
}

function searchText({ title, machine, lead, accountChoice }: Task): string {
  return `${title} ${machine ?? ''} ${lead?.name ?? ''} ${accountChoice?.account ?? ''}`;
}

function NoTasks(): ReactNode {
  return (
    <Empty icon={ListChecks} title="No tasks yet">
      <p>
        Let a machine work in a folder with <code>leeway allow .</code>, then submit a task here or with{' '}
        <code>leeway run &quot;Fix the login bug&quot;</code>. Leads delegate theirs over MCP.
      </p>
    </Empty>
  );
}
