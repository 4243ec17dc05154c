import type { MachineCapacity, Task, TaskList, TaskStatus } from '@leeway/protocol';
import { accountNameOf } from '@leeway/protocol/account-words';
import { conditionLine, troubleOf } from '@leeway/protocol/condition-line';
import { durationWords } from '@leeway/protocol/durations';
import { hasEnded } from '@leeway/protocol/task-status';
import { colours } from '../terminal/colours.js';
import { clip, pad, paragraph, type Screen, spread } from '../terminal/layout.js';
import { widthOf } from '../terminal/width.js';
import { ago, dotted } from '../terminal/words.js';

const STATUS_COLOURS: Record<TaskStatus, (text: string) => string> = {
  queued: colours.yellow,
  running: colours.cyan,
  done: colours.green,
  failed: colours.red,
  lost: colours.red,
  stopped: colours.dim,
  skipped: colours.dim,
};

function timing({ startedAt, endedAt }: Task, nowMs: number): string | null {
  if (endedAt) return ago(endedAt, nowMs);
  return startedAt && durationWords(nowMs - Date.parse(startedAt));
}

function remark(task: Task, nowMs: number): string {
  return dotted(
    task.status === 'queued' && task.priority === 'high' && 'high priority',
    conditionLine(task, nowMs),
    !troubleOf(task) && task.waiting?.canStartNow && 'start-now can start it',
    task.continues && `${task.continues.kind === 'retry' ? 'retry of' : 'reply to'} ${task.continues.taskId}`,
    task.attempts.length > 1 && `attempt ${task.attempts.length}`,
    task.deniedTools.length > 0 && `was denied ${task.deniedTools.join(', ')}`,
  );
}

export function taskLines(task: Task, screen: Screen): string[] {
  const trouble = troubleOf(task);
  const paint = trouble ? colours.yellow : STATUS_COLOURS[task.status];
  const start = `${task.id}  ${paint(pad(trouble ?? task.status, 8))} `;
  const place = [task.accountChoice && accountNameOf(task.accountChoice), task.machine].filter(Boolean).join('@');
  const right = dotted(
    clip(place, 22),
    task.status !== 'queued' && trouble !== 'unheard' && timing(task, screen.nowMs),
  );
  const title = clip(task.title, Math.max(12, screen.columns - widthOf(start) - widthOf(right) - 2));
  const words = remark(task, screen.nowMs);
  const below = words ? paragraph('  └ ', words, screen).map(colours.dim) : [];
  return [spread(start + title, right && colours.dim(right), screen), ...below];
}

function capacityLines(capacity: MachineCapacity[], screen: Screen): string[] {
  return capacity
    .filter(({ working, waiting }) => working + waiting > 0)
    .flatMap(({ machine, working, waiting, words }) =>
      paragraph(
        `${colours.bold(machine)}: `,
        dotted(`${working} working`, waiting > 0 && `${waiting} waiting`, words),
        screen,
      ),
    );
}

/** What runs comes first; then what waits, in the order of `line`; then what has ended, newest first. */
export function tasksView(
  { tasks, capacity, nextCursor, line = [] }: TaskList & { line?: string[] },
  screen: Screen,
): string[] {
  if (tasks.length === 0) return ['No tasks. Submit one with: leeway run "PROMPT"'];
  const places = new Map(line.map((id, place) => [id, place]));
  const placeOf = ({ id, status }: Task): number => (status === 'running' ? -1 : (places.get(id) ?? line.length));
  const unfinished = tasks
    .filter(({ status }) => !hasEnded(status))
    .reverse()
    .sort((one, other) => placeOf(one) - placeOf(other));
  const groups = [
    capacityLines(capacity, screen),
    unfinished.flatMap((task) => taskLines(task, screen)),
    tasks.filter(({ status }) => hasEnded(status)).flatMap((task) => taskLines(task, screen)),
    nextCursor ? [colours.dim('There are more: --all lists every task.')] : [],
  ];
  return groups.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}
