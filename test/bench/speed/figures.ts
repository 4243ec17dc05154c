export interface Figure {
  measure: string;
  value: number;
  unit: '×' | ' ms' | ' s' | ' MB' | '%';
  /** What the value was worked out from, or stands beside. */
  beside: string;
  must?: number;
  aim?: number;
  higherIsBetter?: boolean;
}

export function percentile(values: number[], percent: number): number {
  if (values.length === 0) throw new Error('Nothing was measured.');
  return values.toSorted((one, other) => one - other)[Math.ceil((values.length * percent) / 100) - 1];
}

export const median = (values: number[]): number => percentile(values, 50);

export const rounded = (value: number): string => value.toLocaleString('en-GB', { maximumSignificantDigits: 3 });

function reaches({ value, higherIsBetter }: Figure, target: number): boolean {
  return higherIsBetter ? value >= target : value <= target;
}

export function fallsShort(figure: Figure): boolean {
  return figure.must !== undefined && !reaches(figure, figure.must);
}

export function describe(figure: Figure): string {
  const { measure, value, unit, beside, must, aim } = figure;
  const verdicts = Object.entries({ must, aim }).flatMap(([name, target]) =>
    target === undefined ? [] : `${name} ${target}${unit}: ${reaches(figure, target) ? 'met' : 'MISSED'}`,
  );
  return `${measure}\n  ${[`${rounded(value)}${unit}`, ...verdicts].join('    ')}\n  ${beside}\n`;
}
