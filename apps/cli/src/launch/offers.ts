import type { ConversationTurn } from '@leeway/harness';
import { durationWords, MINUTE_MS } from '@leeway/protocol';
import { colours } from '../terminal/colours.js';
import { askForKey, ENTER } from '../terminal/keys.js';
import { plainLine } from '../terminal/plain.js';
import type { Seat } from './seats.js';

export type LimitTurn = Extract<ConversationTurn, { state: 'limit' }>;

const ANSWERS: Record<string, OfferChoice> = { [ENTER]: 'accept', s: 'stay', lifted: 'lifted' };
export type OfferChoice = 'accept' | 'stay' | 'lifted' | 'quit';

function keyLine(key: string, words: string): string {
  return `  ${colours.bold(key.padEnd(5))}  ${plainLine(words)}`;
}

export function limitWords({ name }: Seat, { limit: { model, resetsAt } }: LimitTurn): string {
  const lifts = resetsAt ? `, which lifts in ${durationWords(Date.parse(resetsAt) - Date.now())}` : '';
  return `${name} has hit its ${model ? `${model} ` : ''}limit${lifts}.`;
}

/** With `liftsAt`, a question that nobody has answered by then answers itself. */
export async function offerMove(from: Seat, to: Seat, liftsAt: string | undefined): Promise<OfferChoice> {
  const legend = [
    keyLine('Enter', `Go on with this conversation on ${to.name}`),
    keyLine('s', `Stay on ${from.name}`),
    keyLine('q', 'Quit'),
    ...(liftsAt ? [colours.dim(plainLine(`  With no answer, it resumes on ${from.name} once the limit lifts.`))] : []),
  ];
  const until = liftsAt ? { atMs: Date.parse(liftsAt) + MINUTE_MS, key: 'lifted' } : undefined;
  return ANSWERS[(await askForKey(legend, [ENTER, 's'], until)) ?? ''] ?? 'quit';
}

export async function offerFreshStart({ name }: Seat): Promise<OfferChoice> {
  const legend = [
    keyLine('Enter', `Start a new conversation on ${name}, given what was said so far`),
    keyLine('s', 'Stay with this one, and try again'),
    keyLine('q', 'Quit'),
  ];
  return ANSWERS[(await askForKey(legend, [ENTER, 's'])) ?? ''] ?? 'quit';
}
