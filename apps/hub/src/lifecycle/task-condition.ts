import type { TaskCondition } from '@leeway/protocol';
import { currentAttempt, type TaskRow } from './task-row.js';

const LOOKS: Record<TaskCondition['state'], Pick<TaskCondition, 'label' | 'tone'>> = {
  waiting: { label: 'Waiting', tone: 'neutral' },
  starting: { label: 'Starting', tone: 'neutral' },
  running: { label: 'Running', tone: 'accent' },
  silent: { label: 'Silent', tone: 'warning' },
  unheard: { label: 'Unheard', tone: 'warning' },
  stopping: { label: 'Stopping', tone: 'warning' },
  done: { label: 'Done', tone: 'good' },
  failed: { label: 'Failed', tone: 'danger' },
  lost: { label: 'Lost', tone: 'danger' },
  stopped: { label: 'Stopped', tone: 'neutral' },
  skipped: { label: 'Skipped', tone: 'neutral' },
};

function condition(state: TaskCondition['state'], words: string | null = null, since?: Date | null): TaskCondition {
  return { state, ...LOOKS[state], words, since: since?.toISOString() ?? null };
}

/** The one place that says how a task stands. The console, the CLI and MCP only show it. */
export function conditionOf(task: TaskRow): TaskCondition {
  const { status, reason, waiting, deniedTools } = task;
  if (status === 'done' && (reason !== null || deniedTools.length > 0)) {
    const label = deniedTools.length > 0 ? 'Done, with refusals' : 'Done, with a remark';
    return { ...condition(status, reason), label, tone: 'warning' };
  }
  if (status !== 'queued' && status !== 'running') return condition(status, reason);
  const attempt = currentAttempt(task);
  if (!attempt) return condition('waiting', waiting?.words);

  const { machineName, wanted, unheardSince, silentSince } = attempt;
  if (wanted === 'stop') {
    const words = unheardSince ? `Stops when ${machineName} is heard from` : `Waiting for ${machineName} to end it`;
    return condition('stopping', words, unheardSince);
  }
  if (unheardSince) {
    const guess = status === 'running' ? 'It may still run, or may have ended' : 'It may have started there';
    return condition('unheard', `${machineName} is not connected. ${guess}`, unheardSince);
  }
  if (status === 'queued') return waiting ? condition('waiting', waiting.words) : condition('starting');
  return silentSince ? condition('silent', 'It runs, but prints nothing', silentSince) : condition('running');
}
