import { type AccountChoice, HARNESSES } from '@leeway/protocol';
import { accountNameOf } from '@leeway/protocol/account-words';
import { excerpt } from '@leeway/protocol/text';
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

function onwardWords({ accountChoice: next, waiting }: TaskRow, before: AccountChoice | null): string {
  if (!next) return `It waits: ${quoted(waiting?.words ?? '')}`;
  const words = `It goes on with ${quoted(accountNameOf(next))} on ${quoted(next.machine)}`;
  if (!before || before.harness === next.harness) return words;
  return `${words}, which is another vendor: from ${HARNESSES[before.harness].title} to ${HARNESSES[next.harness].title}`;
}

function otherVendorWake(task: TaskRow, { id, accountChoice }: AttemptRow): WakeDraft {
  const text = `${named(task)} was handed on. ${onwardWords(task, accountChoice)}.`;
  return { key: `other-vendor:${id}`, kind: 'handed-on', leadId: task.leadId, taskId: task.id, text };
}

function handedOnWake(task: TaskRow, { id, accountChoice: usedUp }: AttemptRow): WakeDraft {
  const { leadId } = task;
  const onward = onwardWords(task, usedUp);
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

export const ATTEMPT_WAKES = {
  'handed-on': handedOnWake,
  'other-vendor': otherVendorWake,
  'task-swelled': swelledWake,
  'task-silent': silentWake,
};
