import type { Round } from '@leeway/protocol';
import { useQuery } from '@tanstack/react-query';
import { CircleCheck, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { machinesQuery, usageQuery } from '../hub/queries.js';
import { MarkIcon } from '../ui/badge.js';
import { Section } from '../ui/page.js';
import { ShortList } from '../ui/short-list.js';
import { concernsOf } from './attention.js';

const MARKS = {
  danger: { label: 'Urgent', icon: OctagonAlert },
  warning: { label: 'Warning', icon: TriangleAlert },
};

export function AttentionSection({ atRisk }: Pick<Round, 'atRisk'>): ReactNode {
  const accounts = useQuery(usageQuery).data?.accounts;
  const machines = useQuery(machinesQuery).data;
  const concerns = concernsOf({ atRisk, accounts: accounts ?? [], machines: machines ?? [] });

  if (concerns.length === 0) {
    if (!accounts?.length || !machines) return null;
    return (
      <p className="note" data-tone="good">
        <CircleCheck />
        Nothing needs attention: no account is at risk, and every machine is heard.
      </p>
    );
  }
  return (
    <Section title="Needs attention">
      <ShortList items={concerns} first={4}>
        {({ key, tone, subject, trouble, words, path }) => (
          <li key={key} className="row">
            <MarkIcon tone={tone} {...MARKS[tone]} />
            <div className="row-words">
              <Link href={path}>
                <strong>
                  {subject} <span className="muted">·</span>{' '}
                  <span className="toned" data-tone={tone}>
                    {trouble}
                  </span>
                </strong>
              </Link>
              <small>{words}</small>
            </div>
          </li>
        )}
      </ShortList>
    </Section>
  );
}
