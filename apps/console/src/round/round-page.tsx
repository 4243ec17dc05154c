import './round.css';
import type { Digest, Round } from '@leeway/protocol';
import { digestWords, quotaWords } from '@leeway/protocol/digest-words';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { hub } from '../hub/client.js';
import { ROUND } from '../shell/destinations.js';
import { ActionButton, perform } from '../ui/action.js';
import { Button } from '../ui/button.js';
import { Loaded, Page } from '../ui/page.js';
import { Ago, momentWords } from '../ui/time.js';
import { AttentionSection } from './attention-section.js';
import { CameBackSection, MovedSection, UndecidedSection, WaitsSection } from './digest-sections.js';
import { markAsSeen, shownUntil, useLastLook } from './last-look.js';
import { LeadsSection } from './leads-section.js';
import { NextHires } from './next-hires.js';
import { RUN_ROUND } from './round-actions.js';

/** `leeway digest` has every account's. */
const QUOTA_LINES = 3;

export function RoundPage(): ReactNode {
  const since = useLastLook();
  const fleet = useQuery({
    queryKey: ['round', 'digest', since],
    queryFn: () => Promise.all([hub.digest({ since }), hub.previewRound({ since })]),
    placeholderData: keepPreviousData,
  });
  return (
    <Page title={ROUND.title} summary={<LastRound />} actions={<ActionButton action={RUN_ROUND} />}>
      <Loaded query={fleet}>{([digest, round]) => <Sections digest={digest} round={round} />}</Loaded>
    </Page>
  );
}

function Sections({ digest, round }: { digest: Digest; round: Round }): ReactNode {
  const { attention } = digest;
  return (
    <div className="stack">
      <DigestSummary digest={digest} />
      <UndecidedSection digest={digest} />
      {round.recommendations.length + attention.length > 0 && <AttentionSection concerns={attention} />}
      <div className="columns">
        <div className="stack">
          <CameBackSection digest={digest} />
          <MovedSection digest={digest} />
          <WaitsSection digest={digest} waiting={round.waiting} />
        </div>
        <div className="stack">
          <NextHires recommendations={round.recommendations} />
          <LeadsSection leads={round.leads} />
        </div>
      </div>
    </div>
  );
}

function DigestSummary({ digest }: { digest: Digest }): ReactNode {
  const { since, until, keptSince, ended, undecided, moves, quota } = digest;
  const action = markAsSeen(until);
  useEffect(() => {
    shownUntil.set(until);
    return () => shownUntil.set(null);
  }, [until]);
  return (
    <section className="card row digest-summary" aria-label="Since your last look">
      <p className="row-words">
        <small>
          Since {momentWords(since)}
          {keptSince && `. Tasks that ended before ${momentWords(keptSince)} have been deleted`}
        </small>
        <strong>{digestWords(digest)}</strong>
        {quota.slice(0, QUOTA_LINES).map((use) => (
          <small key={use.name}>{quotaWords(use)}.</small>
        ))}
      </p>
      {ended.length + undecided.length + moves.length > 0 && (
        <Button icon={action.icon} onClick={() => void perform(action)}>
          {action.label}
        </Button>
      )}
    </section>
  );
}

function LastRound(): ReactNode {
  const { data: latest } = useQuery({ queryKey: ['latest-round'], queryFn: () => hub.latestRound() });
  return (
    latest && (
      <>
        The last round ran <Ago at={latest.ranAt} />.
      </>
    )
  );
}
