import type { Round, RoundTask } from '@leeway/protocol';
import { conditionLine } from '@leeway/protocol/condition-line';
import { colours } from '../terminal/colours.js';
import { clip, paragraph, type Screen, table } from '../terminal/layout.js';
import { ago, dotted } from '../terminal/words.js';
import { leadWords } from './leads.js';
import { andMore, attentionLines, section } from './sections.js';
import { nextHireLines } from './usage.js';

export function roundView(round: Round, screen: Screen): string[] {
  const { totals } = round;
  // A 0.1.0 hub has none of these.
  const { stopped = [], skipped = [], harnesses = [] } = round as Partial<Round>;
  const tasks = <Item extends RoundTask>(
    items: Item[],
    total: number,
    remark: (task: Item) => string | null,
  ): string[] => [
    ...items.flatMap((task) => {
      const words = remark(task);
      return paragraph(`  ${task.id}  `, dotted(clip(task.title, 48), words && colours.dim(words)), screen);
    }),
    ...andMore(total - items.length),
  ];
  const unheard = totals.unheard > 0 ? ` (${totals.unheard} unheard)` : '';
  const since = round.since ? `since the round ${ago(round.since, screen.nowMs)}` : 'so far';

  return [
    ...paragraph(
      '',
      `${totals.running} running${unheard} and ${totals.waiting} waiting; ${totals.finished} finished and ${totals.failed} failed ${since}.`,
      screen,
    ),
    ...harnesses.flatMap(({ words }) => paragraph('', `${words}.`, screen)),
    ...nextHireLines(round.recommendations, screen),
    ...section('Needs attention', attentionLines(round.attention, screen)),
    ...section(
      'Leads',
      table(
        round.leads.map((lead) => [`  ${clip(lead.name, 30)}`, leadWords(lead)]),
        screen,
      ),
    ),
    ...section(
      'Waiting',
      tasks(round.waiting, totals.waiting, (task) => conditionLine(task, screen.nowMs)),
    ),
    ...section(
      'Failed',
      tasks(round.failed, totals.failed, ({ reason }) => reason),
    ),
    ...section(
      'Skipped',
      tasks(skipped, totals.skipped, ({ reason }) => reason),
    ),
    ...section(
      'Stopped',
      tasks(stopped, totals.stopped, () => null),
    ),
    ...section(
      'Handed on',
      tasks(round.handedOn, totals.handedOn, ({ status }) => `now ${status}`),
    ),
    ...section(
      'Finished',
      tasks(round.finished, totals.finished, ({ reason }) => reason),
    ),
  ];
}
