import type { Task } from '@leeway/protocol';
import { changesWords } from '@leeway/protocol/changes';
import { conditionLine } from '@leeway/protocol/condition-line';
import { hasEnded } from '@leeway/protocol/task-status';
import { type PatientHub, WAIT_SECONDS } from './patient-hub.js';
import { note } from './terminal/output.js';
import { plainText } from './terminal/plain.js';
import { withProgress } from './terminal/progress.js';
import { dotted } from './terminal/words.js';

function progressWords(task: Task): string {
  const { id, status, machine } = task;
  const line = conditionLine(task, Date.now());
  return line ? `${id}: ${line}` : `${id} is ${status}${machine ? ` on ${machine}` : ''}`;
}

/** Shows how the task stands until `isOver`: on a terminal all the time, and elsewhere once for each reason to wait. */
export async function waitFor(hub: PatientHub, id: string, isOver = hasEnded): Promise<Task> {
  let task = await hub.ask((client) => client.task(id, { waitSeconds: 0 }));
  // The hub answers early only for an end, so anything else is learnt by asking more often.
  const waitSeconds = isOver !== hasEnded ? 0.25 : process.stderr.isTTY ? 1 : WAIT_SECONDS;
  const noted = new Set<string>();
  return withProgress(
    () => progressWords(task),
    async () => {
      while (!isOver(task.status)) {
        if (task.waiting && !process.stderr.isTTY && !noted.has(task.waiting.reason)) {
          noted.add(task.waiting.reason);
          note(progressWords(task));
        }
        task = await hub.ask((client) => client.task(id, { waitSeconds }));
      }
      return task;
    },
  );
}

/** Prints the log as it grows, and gives the task once both have ended. */
export async function followLog(hub: PatientHub, id: string): Promise<Task> {
  await waitFor(hub, id, (status) => status !== 'queued');
  for (let offset = 0, complete = false; !complete;) {
    const slice = await hub.ask((client) => client.log(id, { offset, waitSeconds: WAIT_SECONDS }));
    process.stdout.write(plainText(slice.text));
    ({ nextOffset: offset, complete } = slice);
  }
  return waitFor(hub, id);
}

export function printResult({ result }: Task): void {
  if (result) process.stdout.write(`${plainText(result).trimEnd()}\n`);
}

/** Says how the task ended, and fails unless it is done. */
export function noteEnd({ id, status, reason, deniedTools, changes }: Task): void {
  note(dotted(`${id} ${status}`, reason, deniedTools.length > 0 && `was denied ${deniedTools.join(', ')}`));
  if (changes)
    note(`It changed ${changesWords(changes)}. To see them: leeway diff ${id}. To get them: leeway pull ${id}`);
  if (status !== 'done') process.exitCode = 1;
}
