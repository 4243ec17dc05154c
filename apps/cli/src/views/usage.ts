import type { PacedAccount, Recommendation, Usage } from '@leeway/protocol';
import { HARNESS_NAMES, HARNESSES } from '@leeway/protocol/harnesses';
import { accountNameOf } from '@leeway/protocol/account-words';
import { durationWords } from '@leeway/protocol/durations';
import { colours } from '../terminal/colours.js';
import { clip, paragraph, type Screen, spread } from '../terminal/layout.js';
import { widthOf } from '../terminal/width.js';
import { counted, dotted } from '../terminal/words.js';
import { windowCells } from './window-line.js';

const INDENT = '    ';

function planWords(plan: string): string {
  return plan.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
}

function standing({ held, usable, eligible, sparePerDay }: PacedAccount): string {
  if (held) return colours.yellow('held');
  if (!eligible) return colours.red(usable ? 'not eligible' : 'not usable');
  if (sparePerDay === null) return colours.dim('spare unknown');
  return (sparePerDay < 0 ? colours.yellow : colours.green)(
    `${sparePerDay < 0 ? '' : '+'}${sparePerDay.toFixed(2)} spare/day`,
  );
}

function readingAge({ usage }: PacedAccount): string {
  if (!usage) return 'never read';
  return `${usage.stale ? 'STALE, ' : ''}read ${durationWords(usage.ageSeconds * 1000)} ago`;
}

function heading(account: PacedAccount, screen: Screen): string {
  const age = readingAge(account);
  const right = `${(account.usage?.stale ? colours.yellow : colours.dim)(age)}  ${standing(account)}`;
  const label = clip(account.name, Math.min(24, screen.columns - widthOf(right) - 6));
  const name = `${String(account.rank ?? '-').padStart(2)}  ${colours.bold(label)}  `;
  const { plan, seats, machines } = account;
  const where = machines.length > 3 ? counted(machines.length, 'machine') : machines.join(', ');
  const facts = dotted(plan && planWords(plan), seats > 0 && counted(seats, 'seat'), where);
  const room = screen.columns - widthOf(name) - widthOf(right) - 2;
  return spread(room < 4 ? name.trimEnd() : name + clip(facts, room), right, screen);
}

function accountLines(account: PacedAccount, screen: Screen): string[] {
  const { usage } = account;
  const windows = (usage?.windows ?? []).flatMap((window) => {
    const [meter, words] = windowCells(window, usage?.stale ?? false, screen);
    return paragraph(INDENT + meter, words, screen);
  });
  return [heading(account, screen), ...windows, ...paragraph(INDENT, account.reason, screen).map(colours.dim), ''];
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
  return [...sections, ...nextHireLines(recommendations, screen)];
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
