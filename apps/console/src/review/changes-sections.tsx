import type { Changes, Check, Task } from '@leeway/protocol';
import { changesWords } from '@leeway/protocol/changes';
import { useQuery } from '@tanstack/react-query';
import { CircleCheck, CircleX, TriangleAlert } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { hub } from '../hub/client.js';
import { readableLog } from '../tasks/log-text.js';
import { Badge } from '../ui/badge.js';
import { Copyable } from '../ui/copyable.js';
import { Late } from '../ui/late.js';
import { Loaded, Loading, Section } from '../ui/page.js';
import { ShortList } from '../ui/short-list.js';

const Diff = lazy(() => import('./diff.js'));

function Caution({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="note" data-tone="warning">
      <TriangleAlert />
      <span>{children}</span>
    </p>
  );
}

export function BranchSection({ task: { id, worktree, changes, endedAt } }: { task: Task }): ReactNode {
  if (!worktree) return null;
  return (
    <Section title="Branch">
      <div className="card padded review-card">
        {changes && (
          <p>
            <code>{changes.branch}</code> on <code>{changes.base.slice(0, 8)}</code>
          </p>
        )}
        {!changes && !worktree.stranded && (
          <p className="muted">{endedAt ? 'It changed nothing.' : 'Its changes come back when an attempt ends.'}</p>
        )}
        {changes?.bundles && <Copyable text={`leeway pull ${id}`} />}
        {[worktree.stranded, ...worktree.notes].map((note) => note && <Caution key={note}>{note}</Caution>)}
      </div>
    </Section>
  );
}

export function CheckSection({ check }: { check: Check | null }): ReactNode {
  if (!check) return null;
  const { command, passed, runs, output } = check;
  const verdict = passed ? (
    <Badge tone="good" icon={CircleCheck} label={runs > 1 ? 'Passed after a fix' : 'Passed'} />
  ) : (
    <Badge tone="danger" icon={CircleX} label="Failed" />
  );
  return (
    <Section title="Check" aside={verdict}>
      <details className="card padded check" open={!passed}>
        <summary>
          <code>{command}</code>
        </summary>
        <pre tabIndex={0}>{readableLog(output) || 'No output.'}</pre>
      </details>
    </Section>
  );
}

export function ChangesSection({ taskId, changes }: { taskId: string; changes: Changes }): ReactNode {
  const { patch, commit, files } = changes;
  const text = useQuery({
    queryKey: ['diff', taskId, commit],
    queryFn: () => hub.diff(taskId),
    enabled: patch !== null,
    staleTime: Infinity,
    refetchInterval: false,
  });
  return (
    <Section title="Changes" aside={<small>{changesWords(changes)}</small>}>
      <div className="review-card">
        {patch?.cut && <Caution>This diff is too large to show whole. Pull the branch for the rest.</Caution>}
        {patch ? (
          <Loaded query={text}>
            {(loaded) => (
              <Late meanwhile={<Loading />}>
                <Diff patch={loaded} isCut={patch.cut} />
              </Late>
            )}
          </Loaded>
        ) : (
          <>
            <Caution>The hub has no diff of these changes, only the names of the files.</Caution>
            <ShortList items={files} first={10}>
              {({ path, status }) => (
                <li key={path} className="row">
                  <code className="row-words">{path}</code>
                  <small>{status}</small>
                </li>
              )}
            </ShortList>
          </>
        )}
      </div>
    </Section>
  );
}
