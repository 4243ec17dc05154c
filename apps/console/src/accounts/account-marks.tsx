import type { Account, AccountCondition } from '@leeway/protocol';
import { accountHeadline } from '@leeway/protocol/account-words';
import {
  ArrowRight,
  Ban,
  CircleHelp,
  CircleSlash,
  Fence,
  History,
  type LucideIcon,
  Pause,
  PiggyBank,
  TrendingDown,
  Wallet,
  WifiOff,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { useTimedWords } from '../hub/clock.js';
import { Badge } from '../ui/badge.js';
import { capitalised, percentWords } from '../words.js';

const ICONS: Partial<Record<AccountCondition['state'], LucideIcon>> = {
  'running-out': TrendingDown,
  unknown: CircleHelp,
  held: Pause,
  unusable: Ban,
  unheard: WifiOff,
  draining: Pause,
  'kept-back': PiggyBank,
};

export function AccountMarks({ account: { nextHire, condition, usage } }: { account: Account }): ReactNode {
  return (
    <>
      {nextHire && <Badge tone="accent" icon={ArrowRight} label="Next hire" />}
      {condition.state !== 'ready' && <Badge {...condition} icon={ICONS[condition.state] ?? CircleSlash} />}
      {usage?.stale && <Badge tone="neutral" icon={History} label="Stale" />}
    </>
  );
}

export function Headline({ account }: { account: Account }): ReactNode {
  return useTimedWords((nowMs) => capitalised(accountHeadline(account, nowMs)));
}

/** The parts of its policy that are not the default. */
export function PolicyMarks({
  policy: { folders, exclusive, keepBackPercent, allowOverage },
}: Pick<Account, 'policy'>): ReactNode {
  return (
    <ul className="cluster policy-marks">
      {folders.length > 0 && (
        <li>
          <Fence />
          {`Only for ${folders.join(', ')}${exclusive ? ', and no other account is' : ''}`}
        </li>
      )}
      {keepBackPercent > 0 && (
        <li>
          <PiggyBank />
          {`Keeps back ${percentWords(keepBackPercent)}`}
        </li>
      )}
      {allowOverage && (
        <li>
          <Wallet />
          May use paid overage
        </li>
      )}
    </ul>
  );
}
