import type { HarnessName } from '@leeway/protocol';
import { durationWords } from '@leeway/protocol/durations';

export const HARNESS_TITLES: Record<HarnessName, string> = { claude: 'Claude', codex: 'Codex' };
export const HARNESS_NAMES = Object.keys(HARNESS_TITLES) as HarnessName[];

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
