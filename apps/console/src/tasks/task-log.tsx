import { SECOND_MS } from '@leeway/protocol/durations';
import { useQuery } from '@tanstack/react-query';
import { Radio } from 'lucide-react';
import type { ReactNode } from 'react';
import { hub } from '../hub/client.js';
import { queryClient } from '../hub/queries.js';
import { Badge } from '../ui/badge.js';
import { Refusal } from '../ui/refusal.js';
import { Section } from '../ui/page.js';
import { readableLog } from './log-text.js';

/** More would slow the page. The command line has it all. */
const SHOWN_CHARACTERS = 64_000;
const WAIT_SECONDS = 25;

interface Log {
  text: string;
  nextOffset: number;
  isCut: boolean;
  complete: boolean;
  deleted?: true;
}

async function readOn(taskId: string, before: Log | undefined, signal: AbortSignal): Promise<Log> {
  const from = before?.nextOffset ?? 0;
  const query = { offset: from, tail: SHOWN_CHARACTERS, waitSeconds: before ? WAIT_SECONDS : 0 };
  const { text, offset, ...slice } = await hub.log(taskId, query, signal);
  const hasSkipped = offset > from;
  const whole = (hasSkipped ? '' : (before?.text ?? '')) + text;
  const isCut = before?.isCut === true || hasSkipped || whole.length > SHOWN_CHARACTERS;
  return { ...slice, text: whole.slice(-SHOWN_CHARACTERS), isCut };
}

function emptyWords({ deleted, complete }: Log): string {
  if (deleted) return 'This log was deleted: it is older than the retention in Settings.';
  return complete ? 'No output.' : 'No output yet.';
}

export function TaskLog({ taskId }: { taskId: string }): ReactNode {
  const { data: log, error } = useQuery({
    queryKey: ['log', taskId],
    queryFn: ({ queryKey, signal }) => readOn(taskId, queryClient.getQueryData(queryKey), signal),
    // The hub holds each request until there is more, so asking again at once is not polling.
    refetchInterval: ({ state }) => !state.data?.complete && (state.error ? 3 * SECOND_MS : SECOND_MS / 10),
  });
  const following = log?.complete === false && !error;
  return (
    <Section title="Log" aside={following && <Badge tone="neutral" icon={Radio} label="Following" />}>
      {error && !log && <Refusal sentence={error.message} />}
      {log && (
        <div className="card task-log" tabIndex={0}>
          <pre>
            {log.isCut && <span className="muted">{`For the earlier lines, run: leeway logs ${taskId}\n\n`}</span>}
            {readableLog(log.text) || <span className="muted">{emptyWords(log)}</span>}
          </pre>
        </div>
      )}
    </Section>
  );
}
