import 'uplot/dist/uPlot.min.css';
import './history-chart.css';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import uPlot from 'uplot';
import { timeOfDayWords } from '../hub/local-times.js';
import { theme } from '../shell/theme.js';
import { useStore } from '../store.js';
import { momentWords } from '../ui/time.js';
import { percentWords } from '../words.js';
import type { ChartLines, ChartPoint } from './chart-lines.js';

const HEIGHT = 250;
/** In whole pixels: uPlot scales the digits before `px` by the pixel ratio, so it would misread a fraction. */
const FONT = '12px "Inter Variable", sans-serif';
const DAY = new Intl.DateTimeFormat(undefined, { weekday: 'short', day: 'numeric' });

export function HistoryChart({ lines }: { lines: ChartLines }): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  const [pointedAt, point] = useState<ChartPoint | null>(null);
  const themeName = useStore(theme);

  // A canvas cannot follow the style sheet, so a new theme draws it again.
  useEffect(() => {
    const element = holder.current;
    if (!element) return;
    const plot = new uPlot(plotOptions(element, lines, point), plotData(lines), element);
    const resizes = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizes.observe(element);
    return () => {
      resizes.disconnect();
      plot.destroy();
    };
  }, [lines, themeName]);

  const reading = pointedAt ?? lines.used.at(-1);
  return (
    <>
      <div ref={holder} className="chart" role="img" aria-label="Percent used over time, projected to the reset" />
      <small className="chart-key">
        <span data-line="used">Used</span>
        {lines.projected.length > 0 && <span data-line="projected">Projected</span>}
        {lines.evenPace.length > 0 && <span data-line="even">Even pace</span>}
        {reading && <span>{`${percentWords(reading.percent)} on ${momentWords(reading.atMs)}`}</span>}
      </small>
    </>
  );
}

function plotData({ used, projected, evenPace }: ChartLines): uPlot.AlignedData {
  const lines = [used, projected, evenPace];
  const times = [...new Set(lines.flat().map(({ atMs }) => atMs))].sort((one, other) => one - other);
  const percents = lines.map((line) => new Map(line.map(({ atMs, percent }) => [atMs, percent])));
  return [times, ...percents.map((byTime) => times.map((atMs) => byTime.get(atMs)))];
}

function plotOptions(element: HTMLElement, lines: ChartLines, point: (at: ChartPoint | null) => void): uPlot.Options {
  const colour = (name: string): string => getComputedStyle(element).getPropertyValue(`--${name}`);
  const axis: uPlot.Axis = { stroke: colour('muted'), font: FONT, ticks: { show: false } };
  const line: uPlot.Series = { width: 2, spanGaps: true, points: { show: false } };
  const runsOut = lines.projected.at(-1)?.percent === 100;
  return {
    width: element.clientWidth,
    height: HEIGHT,
    ms: 1,
    padding: [24, 20, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    scales: { y: { range: [0, 100] } },
    axes: [
      {
        ...axis,
        size: 28,
        space: 72,
        grid: { show: false },
        values: (_, ticks) =>
          ticks.map((atMs) => (new Date(atMs).getHours() === 0 ? DAY.format(atMs) : timeOfDayWords(atMs))),
      },
      {
        ...axis,
        size: 42,
        grid: { stroke: colour('line'), width: 1 },
        splits: [0, 25, 50, 75, 100],
        values: (_, ticks) => ticks.map(percentWords),
      },
    ],
    series: [
      {},
      {
        ...line,
        stroke: colour('accent-fill'),
        fill: `${colour('accent-fill')}22`,
        points: { show: lines.used.length < 12, size: 6, fill: colour('accent-fill') },
      },
      {
        ...line,
        stroke: colour(runsOut ? 'warning-fill' : 'accent-fill'),
        dash: [6 * uPlot.pxRatio, 5 * uPlot.pxRatio],
      },
      { ...line, stroke: colour('muted'), width: 1, dash: [uPlot.pxRatio, 3 * uPlot.pxRatio] },
    ],
    hooks: {
      draw: [(plot) => lines.resetsAtMs !== null && drawReset(plot, lines.resetsAtMs, colour('muted'))],
      setCursor: [
        ({ cursor, data }) => {
          const atMs = cursor.idx == null ? null : data[0][cursor.idx];
          point(lines.used.find((reading) => reading.atMs === atMs) ?? null);
        },
      ],
    },
  };
}

function drawReset(plot: uPlot, atMs: number, colour: string): void {
  const { ctx, bbox } = plot;
  const x = plot.valToPos(atMs, 'x', true);
  ctx.save();
  ctx.fillStyle = colour;
  ctx.fillRect(x, bbox.top, uPlot.pxRatio, bbox.height);
  ctx.textAlign = 'center';
  ctx.fillText('Reset', x, bbox.top - 10 * uPlot.pxRatio);
  ctx.restore();
}
