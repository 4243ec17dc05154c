import './tasks.css';
import type { Task, TaskCounts, TaskQuery } from '@leeway/protocol';
import { ChevronDown, ListChecks } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { useLinkedMachines } from '../hub/queries.js';
import { TASKS } from '../shell/destinations.js';
import { createStore } from '../store.js';
import { ActionButton } from '../ui/action.js';
import { Button } from '../ui/button.js';
import { NothingMatches, SearchBox, Segments, useFilter } from '../ui/filters.js';
import { LongList } from '../ui/long-list.js';
import { Empty, Loaded, Page } from '../ui/page.js';
import { useSettled } from '../ui/use-settled.js';
import { BatchCard } from './batch-card.js';
import { groupIntoBatches } from './batches.js';
import { NEW_TASK } from './new-task-dialog.js';
import { type Selection, SelectionBar, SelectionContext } from './selection.js';
import { TaskLine } from './task-line.js';
import { searchable, useTaskCounts, useTaskPages } from './task-queries.js';

interface View {
  value: string;
  label: string;
  query: Partial<TaskQuery>;
  total: (counted: TaskCounts) => number;
}

const ALL: View = { value: 'all', label: 'All', query: {}, total: ({ total }) => total };
const VIEWS: View[] = [
  ALL,
  { value: 'running', label: 'Running', query: { status: 'running' }, total: ({ counts }) => counts.running },
  {
    value: 'waiting',
    label: 'Waiting',
    query: { status: 'queued', order: 'line' },
    total: ({ counts }) => counts.queued,
  },
  {
    value: 'failed',
    label: 'Failed',
    query: { status: 'unsuccessful' },
    total: ({ counts }) => counts.failed + counts.lost,
  },
];

export function TasksPage(): ReactNode {
  const [viewName, setView] = useFilter('view', ALL.value);
  const [typed, setTyped] = useFilter('search');
  const [selection] = useState<Selection>(() => createStore<ReadonlySet<string>>(new Set()));
  const search = searchable(useSettled(typed));
  const { query } = VIEWS.find(({ value }) => value === viewName) ?? ALL;
  const counted = useTaskCounts(search);
  const pages = useTaskPages({ ...query, search });
  const options = VIEWS.map(({ value, label, total }) => ({ value, label, total: counted && total(counted) }));

  function list(tasks: Task[]): ReactNode {
    if (tasks.length === 0) return search === undefined && counted?.total === 0 ? <NoTasks /> : <NothingMatches />;
    return (
      <SelectionContext value={selection}>
        {query.order === 'line' ? <Line tasks={tasks} isWhole={search === undefined} /> : <Batches tasks={tasks} />}
        {pages.loadMore && (
          <div className="older-tasks">
            <Button icon={ChevronDown} onClick={pages.loadMore}>
              Load more
            </Button>
          </div>
        )}
        <SelectionBar tasks={tasks} />
      </SelectionContext>
    );
  }

  return (
    <Page
      title={TASKS.title}
      summary={
        query.order === 'line'
          ? 'The line, in the order that its tasks should start.'
          : 'Newest first. Each says why while it waits.'
      }
      actions={<ActionButton action={NEW_TASK} look="primary" />}
    >
      <div className="toolbar">
        <Segments label="Status" options={options} value={viewName} onChange={setView} />
        <SearchBox label="Filter tasks" value={typed} onChange={setTyped} />
      </div>
      <Loaded query={pages}>{list}</Loaded>
    </Page>
  );
}

/** A search leaves gaps, so only the whole line is numbered. */
function Line({ tasks, isWhole }: { tasks: Task[]; isWhole: boolean }): ReactNode {
  return (
    <LongList label="The line" items={tasks} itemHeight={60} className="card divided">
      {(task, index) => <TaskLine task={task} place={isWhole ? index + 1 : undefined} />}
    </LongList>
  );
}

function Batches({ tasks }: { tasks: Task[] }): ReactNode {
  const machines = useLinkedMachines();
  const batches = useMemo(() => groupIntoBatches(tasks), [tasks]);
  return (
    <LongList label="Batches" items={batches} itemHeight={200} gap={14}>
      {(batch) => <BatchCard batch={batch} machines={machines} />}
    </LongList>
  );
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
