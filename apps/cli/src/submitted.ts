import type { Task } from '@leeway/protocol';
import { waitingLine } from '@leeway/protocol/waiting-line';
import { type Command, Option } from 'commander';
import { type JsonOption, note, show } from './terminal/output.js';

export interface WaitOptions extends JsonOption {
  follow?: boolean;
  wait?: boolean;
}

export function addWaitOptions(command: Command): Command {
  return command
    .addOption(new Option('-f, --follow', 'print its log until it ends').conflicts(['json', 'wait']))
    .option('-w, --wait', 'wait for it to end, and print its result');
}

/** Prints a new task's id, or sees it through to its end. */
export async function showSubmitted(task: Task, options: WaitOptions): Promise<void> {
  if (task.narrowed) note(task.narrowed);
  if (options.follow || options.wait) return seeThrough(task, options);
  show(task, options, ({ id }) => [id]);
  if (task.waiting && process.stderr.isTTY) note(waitingLine(task.waiting, Date.now()));
}

async function seeThrough({ id }: Task, options: WaitOptions): Promise<void> {
  const [{ followLog, noteEnd, printResult, waitFor }, { PatientHub }] = await Promise.all([
    import('./following.js'),
    import('./patient-hub.js'),
  ]);
  note(`Submitted ${id}. Ctrl-C leaves it running.`);
  const task = await (options.follow ? followLog : waitFor)(new PatientHub(), id);
  if (options.json) show(task, options, () => []);
  else if (!options.follow) printResult(task);
  noteEnd(task);
}
