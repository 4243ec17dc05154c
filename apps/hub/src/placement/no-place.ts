import type { Shortfall } from '@leeway/allocation';
import { LIMITS, type ProblemCode, type Waiting } from '@leeway/protocol';
import { excerpt } from '@leeway/protocol/text';
import type { Need } from './need.js';
import type { Site } from './sites.js';

/** Why a task has nowhere to go. */
export interface NoPlace {
  waiting: Waiting;
  /** Set when waiting alone cannot help. */
  refusal: { code: ProblemCode; detail: string } | null;
}

const NO_MACHINE = 'No machine is linked. Start one with: leeway up --allow FOLDER';
const SIGN_IN = 'It starts once one is signed in on a machine that allows its folder';
const MACHINES_NAMED = 3;

export function noPlaceFor(sites: readonly Site[], need: Need, shortfall: Shortfall | null): NoPlace {
  const away = sites.flatMap(({ objection }) => (objection?.lasting === null ? [objection.words] : [])).sort();
  if (sites.some(({ objection }) => !objection)) return lackOfQuota(need, shortfall, away.length > 0);
  if (away.length > 0) {
    return {
      waiting: wait('machine', `Waiting for a machine: ${away.slice(0, MACHINES_NAMED).join(', ')}`),
      refusal: null,
    };
  }
  const detail = nearestMiss(sites, need);
  return { waiting: wait('machine', detail), refusal: { code: 'cannot_run', detail } };
}

function lackOfQuota({ signedOut }: Need, shortfall: Shortfall | null, othersMayReturn: boolean): NoPlace {
  if (!shortfall) {
    return { waiting: wait('quota', 'Waiting for an account that is signed in', signedOut[0]?.retryAt), refusal: null };
  }
  const { code, words, retryAt } = shortfall;
  if (shortfall.isSpare) return { waiting: { ...wait('spare', words), expectedAt: retryAt }, refusal: null };
  const namedInVain = code === 'account_held' || (code === 'account_unavailable' && !retryAt && !othersMayReturn);
  const said = shortfall.accounts.length === 0 && code === 'no_eligible_account' ? `${words}. ${SIGN_IN}` : words;
  return { waiting: wait('quota', said, retryAt), refusal: namedInVain ? { code, detail: words } : null };
}

function nearestMiss(sites: readonly Site[], { tie }: Need): string {
  const [nearest] = sites.toSorted(
    (one, other) =>
      (other.objection?.lasting ?? 0) - (one.objection?.lasting ?? 0) ||
      Number(other.machine.connected) - Number(one.machine.connected) ||
      one.machine.name.localeCompare(other.machine.name),
  );
  if (!nearest?.objection) return NO_MACHINE;
  const { words, fix, lasting } = nearest.objection;
  if (lasting !== 0) return fix ? `${words}. ${fix}` : words;
  if (!tie) return 'Tasks joined by after run on one machine, and these name several. Name the same one for all.';
  const isLinked = sites.some(({ machine }) => machine.id === tie.machineId);
  return `${tie.why}, ${isLinked ? 'so it cannot name another machine' : 'which was removed'}.`;
}

export function wait(reason: Waiting['reason'], words: string, retryAt?: string): Waiting {
  return {
    reason,
    words: excerpt(words, 0, LIMITS.sentenceCharacters),
    ...(retryAt && { retryAt }),
    canStartNow: false,
  };
}
