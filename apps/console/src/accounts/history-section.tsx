import type { PacedAccount, WindowHistory } from '@leeway/protocol';
import { ChartLine } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Segments } from '../ui/filters.js';
import { Empty, Section } from '../ui/page.js';
import { momentWords, Until } from '../ui/time.js';
import { percentWords, windowWords } from '../words.js';
import { type ChartLines, chartLines } from './chart-lines.js';
import { HistoryChart } from './history-chart.js';

export function HistorySection({
  account,
  histories,
}: {
  account: PacedAccount;
  histories: WindowHistory[];
}): ReactNode {
  const [chosenId, choose] = useState('week');
  const history = histories.find(({ id }) => id === chosenId) ?? histories[0];
  const window = account.usage?.windows.find(({ id }) => id === history?.id);
  const lines = useMemo(() => history && chartLines(history, window), [history, window]);

  if (!history || !lines?.used.length) {
    return (
      <Empty icon={ChartLine} title="No readings yet">
        <p>Leeway reads each account about every five minutes, and draws its history here.</p>
      </Empty>
    );
  }
  const options = histories.map(({ id }) => ({ value: id, label: windowWords(id) }));
  return (
    <Section title="History" aside={<Segments label="Window" options={options} value={history.id} onChange={choose} />}>
      <figure className="card padded">
        <figcaption>
          <Outlook history={history} lines={lines} />
        </figcaption>
        <HistoryChart lines={lines} />
      </figure>
    </Section>
  );
}

function Outlook({ history: { forecast }, lines }: { history: WindowHistory; lines: ChartLines }): ReactNode {
  const end = lines.projected.at(-1);
  const reset = lines.resetsAtMs !== null && <span className="muted">Resets {momentWords(lines.resetsAtMs)}.</span>;
  if (lines.used.at(-1)?.percent === 100) {
    return (
      <>
        <strong>Used up.</strong> {reset}
      </>
    );
  }
  if (end?.percent === 100) {
    return (
      <>
        <strong>
          On pace to run out <Until at={new Date(end.atMs).toISOString()} />
        </strong>
        {forecast && `: ${forecast.evidence}`}. {reset}
      </>
    );
  }
  return (
    <>
      <strong>{end ? `On pace to leave ${percentWords(100 - end.percent)} unused.` : 'No pace to project yet.'}</strong>{' '}
      {reset}
    </>
  );
}
