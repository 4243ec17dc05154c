import type { MachineCapacity, Task, TaskList, TaskStatus } from '@leeway/protocol';
import { accountNameOf } from '@leeway/protocol/account-words';
import { durationWords } from '@leeway/protocol/durations';
import { hasEnded } from '@leeway/protocol/task-status';
import { waitingLine } from '@leeway/protocol/waiting-line';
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
    task.waiting ? waitingLine(task.waiting, nowMs) : task.reason,
    task.waiting?.canStartNow && 'start-now can start it',
    task.attempts.length > 1 && `attempt ${task.attempts.length}`,
    task.deniedTools.length > 0 && `was denied ${task.deniedTools.join(', ')}`,
  );
}

export function taskLines(task: Task, screen: Screen): string[] {
  const start = `${task.id}  ${STATUS_COLOURS[task.status](pad(task.status, 7))}  `;
  const place = [task.accountChoice && accountNameOf(task.accountChoice), task.machine].filter(Boolean).join('@');
  const right = dotted(clip(place, 22), task.status !== 'queued' && timing(task, screen.nowMs));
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

/** What is under way comes first, in the order it was submitted; then what has ended, newest first. */
export function tasksView({ tasks, capacity, nextCursor }: TaskList, screen: Screen): string[] {
  if (tasks.length === 0) return ['No tasks. Submit one with: leeway run "PROMPT"'];
  const unfinished = tasks.filter(({ status }) => !hasEnded(status)).reverse();
  const groups = [
    capacityLines(capacity, screen),
    unfinished.flatMap((task) => taskLines(task, screen)),
    tasks.filter(({ status }) => hasEnded(status)).flatMap((task) => taskLines(task, screen)),
    nextCursor ? [colours.dim('There are more: --all lists every task.')] : [],
  ];
  return groups.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}
