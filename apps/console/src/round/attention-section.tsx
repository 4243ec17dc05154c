import type { Concern } from '@leeway/protocol';
import { CircleCheck, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { accountPath, ACCOUNTS, MACHINES, SETTINGS } from '../shell/destinations.js';
import { MarkIcon } from '../ui/badge.js';
import { Section } from '../ui/page.js';
import { ShortList } from '../ui/short-list.js';

const MARKS = {
  danger: { label: 'Urgent', icon: OctagonAlert },
  warning: { label: 'Warning', icon: TriangleAlert },
};
const WARNINGS_SHOWN = 3;

function pathOf({ kind, accountId, machine }: Concern): string {
  if (accountId) return accountPath(accountId);
  if (machine) return `${MACHINES.path}?search=${encodeURIComponent(machine)}`;
  return kind === 'settings' ? SETTINGS.path : ACCOUNTS.path;
}

export function AttentionSection({ concerns }: { concerns: Concern[] }): ReactNode {
  if (concerns.length === 0) {
    return (
      <p className="note" data-tone="good">
        <CircleCheck />
        No account, machine or setting needs attention.
      </p>
    );
  }
  // What has stopped work is never folded away.
  const urgent = concerns.filter(({ tone }) => tone === 'danger').length;
  return (
    <Section title="Needs attention">
      <ShortList items={concerns} first={urgent + WARNINGS_SHOWN}>
        {(concern, index) => (
          <li key={index} className="row">
            <MarkIcon tone={concern.tone} {...MARKS[concern.tone]} />
            <div className="row-words">
              <Link href={pathOf(concern)}>
                <strong>
                  {concern.subject} <span className="muted">·</span>{' '}
                  <span className="toned" data-tone={concern.tone}>
                    {concern.trouble}
                  </span>
                </strong>
              </Link>
              <small>{concern.words}</small>
            </div>
          </li>
        )}
      </ShortList>
    </Section>
  );
}
