import type { Backlog, BacklogPlan, PlannedItem } from '@leeway/protocol';
import { durationWords } from '@leeway/protocol/durations';
import { colours } from '../terminal/colours.js';
import { clip, paragraph, type Screen, table } from '../terminal/layout.js';
import { counted, dotted } from '../terminal/words.js';
import { section } from './sections.js';

function dayAndTime(instant: string): string {
  return new Date(instant).toLocaleString('en-GB', { weekday: 'short', hour: '2-digit', minute: '2-digit' });
}

export function addedWords({ name, added, items }: Backlog): string {
  const known = items.length - added;
  if (added === 0) return `The backlog ${name} already has all ${items.length}. To run one again: leeway retry TASK`;
  return `Added ${counted(added, 'task')} to the backlog ${name}${known > 0 ? `, which already had ${known}` : ''}.`;
}

type Started = PlannedItem & { start: NonNullable<PlannedItem['start']> };

function verdict({ fits, until }: BacklogPlan, fresh: PlannedItem[], started: Started[]): string {
  if (fresh.length === 0) return 'Nothing in it is new.';
  const ends = started.map(({ start }) => start.endsAt).sort();
  if (fits) return `It fits: ${counted(fresh.length, 'task')} should be done by ${dayAndTime(ends.at(-1) ?? until)}.`;
  const done = ends.filter((endsAt) => endsAt <= until).length;
  return `It does not fit: ${done} of ${counted(fresh.length, 'task')} should be done by ${dayAndTime(until)}.`;
}

export function backlogPlanView(plan: BacklogPlan, screen: Screen): string[] {
  const fresh = plan.items.filter(({ isNew }) => isNew);
  const started = fresh
    .filter((item): item is Started => item.start !== null)
    .sort((one, other) => one.start.at.localeCompare(other.start.at));
  const startRow = ({ title, start: { at, endsAt, account, machine } }: Started): string[] => [
    `  ${dayAndTime(at)}`,
    durationWords(Date.parse(endsAt) - Date.parse(at)),
    clip([account, machine].filter(Boolean).join('@'), 24),
    clip(title, 60),
  ];
  const known = plan.items.length - fresh.length;
  return [
    ...paragraph('', colours.bold(verdict(plan, fresh, started)), screen),
    ...section('Should start', table(started.map(startRow), screen)),
    ...section(
      'Will not start by then',
      fresh
        .filter(({ start }) => start === null)
        .flatMap(({ title, waiting }) =>
          paragraph('  ', dotted(clip(title, 48), waiting && colours.dim(waiting.words)), screen),
        ),
    ),
    '',
    ...(known > 0 ? [`The backlog already has the other ${known}.`] : []),
    ...paragraph(
      '',
      'Nothing was submitted. This takes each task to last as long as its estimate: --minutes sets one.',
      screen,
    ),
  ];
}
