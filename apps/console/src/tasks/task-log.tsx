import { SECOND_MS } from '@leeway/protocol/durations';
import { useQuery } from '@tanstack/react-query';
import { Radio } from 'lucide-react';
import type { ReactNode } from 'react';
import stripAnsi from 'strip-ansi';
import { hub } from '../hub/client.js';
import { queryClient } from '../hub/queries.js';
import { Badge } from '../ui/badge.js';
import { Refusal } from '../ui/form.js';
import { Section } from '../ui/page.js';

/** More would slow the page. The command line has it all. */
const SHOWN_CHARACTERS = 64_000;
const WAIT_SECONDS = 25;

interface Log {
  text: string;
  nextOffset: number;
  isCut: boolean;
  complete: boolean;
}

async function readOn(taskId: string, before: Log | undefined, signal: AbortSignal): Promise<Log> {
  const query = before ? { offset: before.nextOffset, waitSeconds: WAIT_SECONDS } : {};
  const { text, nextOffset, complete } = await hub.log(taskId, query, signal);
  const whole = (before?.text ?? '') + text;
  const isCut = before?.isCut === true || whole.length > SHOWN_CHARACTERS;
  return { text: whole.slice(-SHOWN_CHARACTERS), nextOffset, isCut, complete };
}

export function TaskLog({ taskId }: { taskId: string }): ReactNode {
  const { data: log, error } = useQuery({
    queryKey: ['tasks', 'log', taskId],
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
            {stripAnsi(log.text) || <span className="muted">{log.complete ? 'No output.' : 'No output yet.'}</span>}
          </pre>
        </div>
      )}
    </Section>
  );
}
