import './round.css';
import type { Round } from '@leeway/protocol';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { hub } from '../hub/client.js';
import { ROUND, TASKS } from '../shell/destinations.js';
import { ActionButton } from '../ui/action.js';
import { Loaded, Page } from '../ui/page.js';
import { Ago } from '../ui/time.js';
import { AttentionSection } from './attention-section.js';
import { LeadsSection } from './leads-section.js';
import { NextHires } from './next-hires.js';
import { RUN_ROUND, useLastLook } from './round-actions.js';
import { NewsSection, WaitingSection } from './task-sections.js';

export function RoundPage(): ReactNode {
  const since = useLastLook();
  const glance = useQuery({
    queryKey: ['round', 'glance', since],
    queryFn: () => hub.glance({ since }),
    placeholderData: keepPreviousData,
  });
  return (
    <Page
      title={ROUND.title}
      summary={glance.data && <Summary totals={glance.data.totals} />}
      actions={<ActionButton action={RUN_ROUND} look="primary" />}
    >
      <Loaded query={glance}>
        {(round) => (
          <div className="stack">
            {round.recommendations.length + round.attention.length > 0 && (
              <AttentionSection concerns={round.attention} />
            )}
            <NextHires recommendations={round.recommendations} />
            <div className="columns">
              <div className="stack">
                <NewsSection round={round} since={since} />
                <WaitingSection round={round} />
              </div>
              <LeadsSection leads={round.leads} />
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Summary({ totals }: Pick<Round, 'totals'>): ReactNode {
  const { data: latest } = useQuery({ queryKey: ['latest-round'], queryFn: () => hub.latestRound() });
  return (
    <>
      <Link href={`${TASKS.path}?view=running`}>{totals.running.toLocaleString('en')} running</Link>
      {' · '}
      <Link href={`${TASKS.path}?view=waiting`}>{totals.waiting.toLocaleString('en')} waiting</Link>
      {latest && (
        <>
          {' · last round '}
          <Ago at={latest.ranAt} />
        </>
      )}
    </>
  );
}
