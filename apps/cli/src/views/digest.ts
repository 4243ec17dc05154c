import type { Digest, DigestTask, WorkShare } from '@leeway/protocol';
import { changesWords } from '@leeway/protocol/changes';
import { digestWords, moveWords, quotaWords, tokenWords, waitWords } from '@leeway/protocol/digest-words';
import { durationWords } from '@leeway/protocol/durations';
import { colours } from '../terminal/colours.js';
import { clip, paragraph, type Screen, table } from '../terminal/layout.js';
import { ago, counted, dotted } from '../terminal/words.js';
import { andMore, attentionLines, section } from './sections.js';

export const GROUPINGS = { lead: 'byLead', project: 'byProject', account: 'byAccount' } as const;
export type DigestGrouping = keyof typeof GROUPINGS;

function taskLines({ id, title, condition, changes }: DigestTask, screen: Screen): string[] {
  const outcome = colours.dim(dotted(condition.label, changes && changesWords(changes), condition.words));
  return paragraph(`  ${id}  `, dotted(clip(title, 48), outcome), screen);
}

function shareRow({ name, tasks, done, failed, tokens, unreported }: WorkShare): string[] {
  const hasTokens = tokens.input + tokens.cachedInput + tokens.output > 0;
  return [
    `  ${clip(name, 30)}`,
    dotted(
      counted(tasks, 'task'),
      done > 0 && `${done} done`,
      failed > 0 && `${failed} failed`,
      hasTokens && `tokens ${tokenWords(tokens)}`,
      unreported > 0 && `${counted(unreported, 'attempt')} reported no tokens`,
    ),
  ];
}

/** With a grouping, only that table follows the headline. */
export function digestView(digest: Digest, by: DigestGrouping | undefined, screen: Screen): string[] {
  const { totals, undecided, ended, moves, keptSince } = digest;
  const period = durationWords(Date.parse(digest.until) - Date.parse(digest.since));
  const headline = [
    ...paragraph('', `${colours.bold(`The last ${period}:`)} ${digestWords(digest)}`, screen),
    ...(keptSince ? [`Tasks that ended over ${ago(keptSince, screen.nowMs)} are no longer kept.`] : []),
  ];
  const shares = (grouping: DigestGrouping): string[] =>
    section(`By ${grouping}`, table(digest[GROUPINGS[grouping]].map(shareRow), screen));
  if (by) return [...headline, ...shares(by)];

  const endedCount = totals.done + totals.failed + totals.lost + totals.stopped + totals.skipped;
  return [
    ...headline,
    ...section('Needs attention', attentionLines(digest.attention, screen)),
    ...section('Needs a decision: leeway retry, or leeway reply', [
      ...undecided.flatMap((task) => taskLines(task, screen)),
      ...andMore(totals.undecided - undecided.length),
    ]),
    ...section('Ended', [
      ...ended.flatMap((task) => taskLines(task, screen)),
      ...andMore(endedCount - totals.undecided - ended.length),
    ]),
    ...section('Moved', [
      ...moves.flatMap((move) => {
        const words = dotted(moveWords(move), ago(move.at, screen.nowMs), move.reason);
        return paragraph(`  ${move.taskId}  `, dotted(clip(move.title, 48), colours.dim(words)), screen);
      }),
      ...andMore(totals.moves - moves.length),
    ]),
    ...section(
      'Waited',
      digest.waits.flatMap((wait) =>
        paragraph('  ', dotted(waitWords(wait), wait.words && colours.dim(wait.words)), screen),
      ),
    ),
    ...section(
      'Quota',
      digest.quota.flatMap((use) => paragraph('  ', quotaWords(use), screen)),
    ),
    ...section(
      'How warnings turned out',
      digest.warnings.flatMap(({ words }) => paragraph('  ', words, screen)),
    ),
    ...(Object.keys(GROUPINGS) as DigestGrouping[]).flatMap(shares),
  ];
}
