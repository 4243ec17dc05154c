import type { Hire, Lead, Wake } from '@leeway/protocol';
import { accountNameOf } from '@leeway/protocol/account-words';
import { colours } from '../terminal/colours.js';
import { clip, paragraph, type Screen, table } from '../terminal/layout.js';
import { ago, counted, dotted, fromNow } from '../terminal/words.js';

export function leadWords({ seats, unreadWakes, private: isPrivate }: Lead): string {
  const accounts = [...new Set(seats.map(({ accountChoice }) => accountNameOf(accountChoice)))];
  return dotted(
    seats.length > 0 ? `${counted(seats.length, 'seat')} on ${accounts.join(', ')}` : 'no seats',
    unreadWakes > 0 && colours.yellow(counted(unreadWakes, 'unread wake')),
    isPrivate && 'private',
  );
}

export function leadsView(leads: Lead[], screen: Screen): string[] {
  if (leads.length === 0) return ['No leads. A session becomes one through leeway launch, or after leeway setup.'];
  return table(
    leads.map((lead) => [colours.dim(lead.id), colours.bold(clip(lead.name, 24)), leadWords(lead)]),
    screen,
  );
}

export function wakesView(wakes: Wake[], screen: Screen): string[] {
  if (wakes.length === 0) return ['No wakes.'];
  return wakes.flatMap(({ kind, createdAt, text }) => [
    `${colours.bold(kind)}  ${colours.dim(ago(createdAt, screen.nowMs))}`,
    ...paragraph('  ', text, screen),
  ]);
}

export function seatsView(seats: Hire[], screen: Screen): string[] {
  if (seats.length === 0) return ['No live seats.'];
  const rows = seats.map(({ id, kind, accountChoice: { account, machine }, expiresAt }) => [
    id,
    kind,
    dotted(`${account}@${machine}`, expiresAt && `ends ${fromNow(expiresAt, screen.nowMs)}`),
  ]);
  return table(rows, screen);
}
