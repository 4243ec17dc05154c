import type { Lead } from '@leeway/protocol';
import { Bell, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '../ui/badge.js';
import { Empty, Section } from '../ui/page.js';
import { ShortList } from '../ui/short-list.js';
import { accountWords, count, facts } from '../words.js';
import { openWakes } from './wakes-dialog.js';

export function LeadsSection({ leads }: { leads: Lead[] }): ReactNode {
  const busiestFirst = leads.toSorted((one, other) => other.seats.length - one.seats.length);
  return (
    <Section title="Leads">
      {leads.length === 0 ? (
        <Empty icon={Users} title="No leads yet">
          <p>
            Run <code>leeway setup claude</code> or <code>leeway setup codex</code>. Each session then hears before its
            account runs out.
          </p>
        </Empty>
      ) : (
        <ShortList items={busiestFirst} first={6}>
          {(lead) => <LeadRow key={lead.id} lead={lead} />}
        </ShortList>
      )}
    </Section>
  );
}

function LeadRow({ lead }: { lead: Lead }): ReactNode {
  const { name, machine, seats, unreadWakes } = lead;
  const seatsByAccount = Map.groupBy(seats, ({ accountChoice }) => accountWords(accountChoice));
  return (
    <li className="row">
      <div className="row-words">
        <strong>{name}</strong>
        <small>{facts(seats.length > 0 ? count(seats.length, 'seat') : 'No seats', machine)}</small>
        <ul className="cluster seats">
          {[...seatsByAccount].map(([account, { length }]) => (
            <li key={account}>
              {account}
              {length > 1 && ` × ${length}`}
            </li>
          ))}
        </ul>
      </div>
      {unreadWakes > 0 && (
        <button aria-label={`${unreadWakes} unread for ${name}`} onClick={() => openWakes(lead)}>
          <Badge tone="accent" icon={Bell} label={`${unreadWakes} unread`} />
        </button>
      )}
    </li>
  );
}
