import { byKeys } from '@leeway/allocation';
import type { AccountOption, Pairing } from './decide.js';
import type { Need } from './need.js';

type Compared = Pairing<AccountOption>;

interface Preference {
  /** Lower is better, and false is before true. */
  key(pairing: Compared, need: Need): number | boolean;
  /** Why a pairing that won on this rule was chosen. */
  because(chosen: Compared): string;
}

const on = ({ site }: Compared): string => site.machine.name;

/** In the order they are asked: the first difference decides. */
const PREFERENCES: readonly Preference[] = [
  {
    key: ({ site }, { begunOn }) => site.machine.id !== begunOn,
    because: (chosen) => `its earlier work and its session are on ${on(chosen)}`,
  },
  { key: ({ queue }) => queue.isFull, because: (chosen) => `${on(chosen)} had a place for it` },
  { key: ({ queue }) => queue.providerIsBusy, because: () => 'it need not wait for its provider there' },
  { key: ({ room }) => room.startsInMinutes, because: (chosen) => `it could start soonest on ${on(chosen)}` },
  { key: ({ option }) => option?.preference ?? 0, because: () => 'it is the best account for it' },
  {
    key: ({ site }, { home }) => site.machine.id !== home,
    because: (chosen) => `${on(chosen)} is its lead's own machine`,
  },
  { key: ({ room }) => room.fullness, because: (chosen) => `${on(chosen)} was the emptiest machine` },
];

export function bestFirst(need: Need): (one: Compared, other: Compared) => number {
  const order = byKeys((pairing: Compared) => [
    pairing.objection !== null,
    pairing.site.objection !== null,
    ...PREFERENCES.map((preference) => preference.key(pairing, need)),
  ]);
  return (one, other) => order(one, other) || on(one).localeCompare(on(other));
}

/** What kept the task to its machine, and the rule that put the chosen pairing ahead of its rival. */
export function decidingRule(chosen: Compared, rival: Compared | undefined, need: Need): string {
  const tie = need.tie?.why.replace(/^./, (first) => first.toLowerCase());
  const confined = need.machineId === undefined ? tie : `it named ${on(chosen)}`;
  if (!rival) return confined ?? 'nowhere else could take it';
  const deciding = PREFERENCES.find((preference) => preference.key(chosen, need) !== preference.key(rival, need));
  const rule = deciding?.because(chosen) ?? 'it was the first of equals';
  return confined ? `${confined}, and ${rule}` : rule;
}
