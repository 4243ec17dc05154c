import type { PacedAccount, Recommendation, Usage } from '@leeway/protocol';
import { HARNESS_NAMES, HARNESSES } from '@leeway/protocol/harnesses';
import { accountNameOf, spareWords } from '@leeway/protocol/account-words';
import { durationWords } from '@leeway/protocol/durations';
import { colours } from '../terminal/colours.js';
import { clip, paragraph, type Screen, spread } from '../terminal/layout.js';
import { widthOf } from '../terminal/width.js';
import { counted, dotted, fromNow } from '../terminal/words.js';
import { machineWords, meaningOf, planWords } from './accounts.js';
import { windowCells } from './window-line.js';

const INDENT = '    ';
const NAME_COLUMNS = 24;

const TONES = {
  neutral: colours.yellow,
  accent: colours.green,
  good: colours.green,
  warning: colours.yellow,
  danger: colours.red,
};

function readingAge({ usage }: PacedAccount): string {
  if (!usage) return 'never read';
  return `${usage.stale ? 'STALE, ' : ''}read ${durationWords(usage.ageSeconds * 1000)} ago`;
}

function headingLines(account: PacedAccount, screen: Screen): string[] {
  const age = (account.usage?.stale ? colours.yellow : colours.dim)(readingAge(account));
  const name = `${String(account.rank ?? '-').padStart(2)}  ${colours.bold(clip(account.name, NAME_COLUMNS))}`;
  const paint =
    account.eligible && account.headline.kind === 'runs-out' ? colours.yellow : TONES[account.condition.tone];
  const meaning = paint(meaningOf(account, screen.nowMs));
  const fits = widthOf(`${name}  ${meaning}  ${age}`) <= screen.columns;
  return fits ? [spread(`${name}  ${meaning}`, age, screen)] : [spread(name, age, screen), INDENT + meaning];
}

/** The figure that ranks follow. The rest of what makes it is on the windows' lines. */
function spareFigure({ sparePerDay: spare, spareAfterBookings: booked, planWeight }: PacedAccount): string | null {
  if (spare === null || booked === null) return null;
  const after = spareWords(booked) === spareWords(spare) ? '' : `, ${spareWords(booked)} after bookings`;
  return `${spareWords(spare)} spare/day at weight ${planWeight}${after}`;
}

/** What no other line says. */
function remarks({ eligible, condition, reason, trouble, benches }: PacedAccount, nowMs: number): string[] {
  if (!eligible && condition.state !== 'used-up') return [reason];
  const benched = benches.flatMap(({ model, until }) =>
    model ? `${model} hit its limit, back ${fromNow(until, nowMs)}` : [],
  );
  return [...benched, ...(trouble ? [trouble] : [])];
}

function accountLines(account: PacedAccount, screen: Screen): string[] {
  const { usage, plan, seats, runsOutAt, headline } = account;
  const windows = (usage?.windows ?? []).flatMap((window) => {
    const isHeadline = account.eligible && headline.kind === 'runs-out' && window.pace.runsOutAt === runsOutAt;
    const [meter, words] = windowCells(window, { stale: usage?.stale ?? false, sayRunOut: !isHeadline }, screen);
    return paragraph(INDENT + meter, words, screen);
  });
  const facts = dotted(
    spareFigure(account),
    plan && planWords(plan),
    seats > 0 && counted(seats, 'seat'),
    machineWords(account),
  );
  const notes = [...remarks(account, screen.nowMs), facts].flatMap((text) => paragraph(INDENT, text, screen));
  return [...headingLines(account, screen), ...windows, ...notes.map(colours.dim), ''];
}

/** Each account's own reason stands under it. */
function withoutRepeats(recommendation: Recommendation, accounts: PacedAccount[]): Recommendation {
  const reason = accounts.reduce(
    (text, each) => text.replace(`${each.name}: ${each.reason}. `, ''),
    recommendation.reason,
  );
  return { ...recommendation, reason };
}

export function nextHireLines(recommendations: Recommendation[], screen: Screen): string[] {
  return recommendations.flatMap(({ harness, reason, ...next }) =>
    paragraph(
      `Next ${HARNESSES[harness].title} hire: `,
      next.account ? colours.bold(accountNameOf(next) ?? '') : `none. ${reason}`,
      screen,
    ),
  );
}

export function usageView({ accounts, recommendations }: Usage, screen: Screen): string[] {
  const sections = HARNESS_NAMES.flatMap((harness) => {
    const own = accounts.filter((account) => account.harness === harness);
    const title = `${colours.bold(HARNESSES[harness].title)} ${colours.dim('─'.repeat(screen.columns - harness.length - 1))}`;
    return own.length === 0 ? [] : [title, ...own.flatMap((account) => accountLines(account, screen))];
  });
  return [
    ...sections,
    ...nextHireLines(
      recommendations.map((each) => withoutRepeats(each, accounts)),
      screen,
    ),
  ];
}

export interface Search {
  machine: string;
  folders: string[];
}

export function noAccountsView(searches: Search[], demoCommand: string): string[] {
  const looked = searches.flatMap(({ machine, folders }) => [
    `On ${machine}, Leeway looked in:`,
    ...folders.map((folder) => `  ${folder}`),
  ]);
  return [
    'No Claude Code or Codex sign-in was found.',
    ...(looked.length > 0 ? looked : ['No machine has reported yet: leeway link adds one.']),
    '',
    'Sign in with "claude" or "codex login", and the account appears by itself.',
    'To look around a simulated fleet instead:',
    `  ${demoCommand}`,
  ];
}
