import type { PacedAccount, PacedWindow, WindowHistory } from '@leeway/protocol';
import { ChartLine } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { Segments } from '../ui/filters.js';
import { Empty, Section } from '../ui/page.js';
import { momentWords } from '../ui/time.js';
import { windowWords } from '../words.js';
import { chartLines } from './chart-lines.js';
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
        <figcaption className="muted">{resetWords(window)}</figcaption>
        <HistoryChart lines={lines} />
      </figure>
    </Section>
  );
}

function resetWords(window: PacedWindow | undefined): string {
  if (window?.state === 'assumed') return 'It has reset since the last reading, and counts as fresh.';
  return window?.resetsAt ? `Resets ${momentWords(window.resetsAt)}.` : 'No reset is due.';
}
