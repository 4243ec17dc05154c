import { accountNameOf } from '@leeway/protocol/account-words';
import { excerpt } from '@leeway/protocol/excerpt';
import { quoted } from '../wakes/quoted.js';
import type { WakeDraft } from '../wakes/wakes.service.js';
import type { AttemptRow, TaskRow } from './task-row.js';

const REASON_CHARACTERS = 300;

function named({ id, title }: TaskRow): string {
  return `Task ${quoted(title)} (${id})`;
}

export function endedWake(task: TaskRow): WakeDraft {
  const { id, leadId, status, reason, deniedTools } = task;
  const how = status === 'done' ? 'is done' : status === 'failed' ? 'failed' : `was ${status}`;
  const why = reason === null ? '' : `: ${quoted(excerpt(reason, 0, REASON_CHARACTERS))}`;
  const denied =
    deniedTools.length > 0 ? ` It was denied ${quoted(excerpt(deniedTools.join(', '), 0, REASON_CHARACTERS))}.` : '';
  return {
    key: `task-ended:${id}`,
    kind: 'task-ended',
    leadId,
    taskId: id,
    text: `${named(task)} ${how}${why}.${denied}`,
  };
}

function handedOnWake(task: TaskRow, { id, accountChoice: usedUp }: AttemptRow): WakeDraft {
  const { accountChoice: next, waiting, leadId } = task;
  const onward = next
    ? `It goes on with ${quoted(accountNameOf(next))} on ${quoted(next.machine)}`
    : `It waits: ${quoted(waiting?.words ?? '')}`;
  const text = `${named(task)} reached the limit of ${quoted(usedUp ? accountNameOf(usedUp) : '')}. ${onward}.`;
  return { key: `handed-on:${id}`, kind: 'handed-on', leadId, taskId: task.id, accountId: usedUp?.accountId, text };
}

function swelledWake(task: TaskRow, { id, machineName, peak }: AttemptRow): WakeDraft {
  const size = peak ? ` (${Math.round(peak.memoryMiB)} MiB)` : '';
  const text = `${named(task)} uses far more memory than expected${size}, so ${quoted(machineName)} holds new work back. It keeps running.`;
  return { key: `task-swelled:${id}`, kind: 'task-swelled', leadId: task.leadId, taskId: task.id, text };
}

function silentWake(task: TaskRow, { id, machineName }: AttemptRow): WakeDraft {
  const text = `${named(task)} has printed nothing for an hour on ${quoted(machineName)}. It keeps running.`;
  return { key: `task-silent:${id}`, kind: 'task-silent', leadId: task.leadId, taskId: task.id, text };
}

export const ATTEMPT_WAKES = { 'handed-on': handedOnWake, 'task-swelled': swelledWake, 'task-silent': silentWake };
