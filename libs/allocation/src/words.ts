export { clockWords } from '@leeway/protocol/clock-times';

export function percentWords(percent: number): string {
  return `${Number(percent.toFixed(1))}%`;
}

export function countWords(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Keeps a reported sentence on one line and ready to be joined to others. */
export function clause(text: string): string {
  return text.replace(/\s+/g, ' ').trim().replace(/\.$/, '');
}

export function isoTime(ms: number): string;
export function isoTime(ms: number | null): string | null;
export function isoTime(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}
