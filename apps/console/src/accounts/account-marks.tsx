import type { Account } from '@leeway/protocol';
import { ArrowRight, Ban, CircleHelp, CircleSlash, History, Pause, TrendingDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Mark } from '../ui/badge.js';

const MARKS: (Mark & { applies: (account: Account) => boolean })[] = [
  { label: 'Next hire', tone: 'accent', icon: ArrowRight, applies: ({ rank }) => rank === 1 },
  { label: 'Held', tone: 'neutral', icon: Pause, applies: ({ held }) => held },
  { label: 'Not usable', tone: 'danger', icon: Ban, applies: ({ usable }) => !usable },
  {
    label: 'No quota',
    tone: 'danger',
    icon: CircleSlash,
    applies: ({ usable, held, eligible }) => usable && !held && !eligible,
  },
  {
    label: 'Running out',
    tone: 'warning',
    icon: TrendingDown,
    applies: ({ eligible, runsOutAt }) => eligible && runsOutAt !== null,
  },
  {
    label: 'Unknown',
    tone: 'neutral',
    icon: CircleHelp,
    applies: ({ usable, headroom }) => usable && headroom === null,
  },
  { label: 'Stale', tone: 'neutral', icon: History, applies: ({ usage }) => usage?.stale === true },
];

export function AccountMarks({ account }: { account: Account }): ReactNode {
  return MARKS.filter(({ applies }) => applies(account)).map((mark) => <Badge key={mark.label} {...mark} />);
}
