import { durationWords } from '@leeway/protocol/durations';

export function ago(instant: string, nowMs: number): string {
  return `${durationWords(nowMs - Date.parse(instant))} ago`;
}

export function fromNow(instant: string, nowMs: number): string {
  return `in ${durationWords(Date.parse(instant) - nowMs)}`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The parts that are present, with a dot between them. */
export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}
