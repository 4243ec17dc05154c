import type { Outcome } from '@leeway/protocol';
import type { Harness, Profile } from './harness.js';
import { modelScope } from './windows.js';

/** A slow-down is the provider's pace. So many runs in a row may be something else. */
const MOST_SLOWED_IN_A_ROW = 2;

/** Why no work gets through a profile. */
export interface ProfileRefusal {
  scope: 'account' | 'profile';
  reason: string;
  /** What to probe with: the default model if null, and the small one if unset. */
  model?: string | null;
}

type Prober = Pick<Harness, 'probe'>;

/**
 * The one rule for whose trouble a bad end is. No list of errors decides it: the profile is sent the least possible
 * request, with nothing of the task or its folder. If that meets the same error, the task was not the cause.
 */
export async function diagnose(
  harness: Prober,
  { profile, model, slowedInARow = 0 }: { profile: Profile; model: string | null; slowedInARow?: number },
  suspected: Outcome,
): Promise<{ outcome: Outcome; refusal?: ProfileRefusal }> {
  const { setAside: suspicion, ...outcome } = suspected;
  const meetsIt = async (asking: string | null | undefined): Promise<boolean> =>
    isSameTrouble(await harness.probe(profile, asking), suspected);
  const isSuspect = isUnexplained(suspected) || slowedInARow > MOST_SLOWED_IN_A_ROW;
  if (!isSuspect || !(await meetsIt(model))) return { outcome };

  // A vendor's bad hour is no reason to fail a task, as a refused model is.
  if (model !== null && outcome.kind !== 'slowed' && !(await meetsIt(undefined))) {
    return { outcome: { ...outcome, kind: 'failed', setAside: 'model', limit: { model: modelScope(model) } } };
  }
  // Only the vendor's word reaches other machines: any other error may come from this one's network or settings.
  const scope = suspicion === 'account' || outcome.kind === 'limit' ? 'account' : 'profile';
  // Not `failed`, which ends the task, nor `limit`, whose bench would outlast the mending.
  const kind = outcome.kind === 'slowed' ? 'slowed' : 'signed-out';
  return {
    outcome: { ...outcome, kind, limit: undefined, setAside: scope },
    refusal: {
      scope,
      reason: outcome.reason ?? 'No reason was given.',
      ...((model === null || kind === 'slowed') && { model }),
    },
  };
}

/** A different error ends the refusal too: if it is also not the task's, the next run finds that out. */
export async function stillRefused(
  harness: Prober,
  profile: Profile,
  { reason, model }: ProfileRefusal,
): Promise<boolean> {
  const probe = await harness.probe(profile, model);
  if (probe?.kind === 'done') return false;
  return !probe || probe.kind === 'slowed' || probe.setAside !== undefined || gist(probe.reason) === gist(reason);
}

function isUnexplained({ kind, limit, setAside, exitCode }: Outcome): boolean {
  if (kind === 'limit') return !limit?.resetsAt && !limit?.model;
  // A harness that exits cleanly met no error: a hook or the like cut it short.
  return kind === 'signed-out' || setAside !== undefined || (kind === 'failed' && exitCode !== 0);
}

function isSameTrouble(probe: Outcome | null, { kind, reason, setAside }: Outcome): boolean {
  if (!probe || probe.kind === 'done') return false;
  if (kind === 'slowed') return probe.kind === 'slowed';
  return (setAside !== undefined && probe.setAside === setAside) || gist(probe.reason) === gist(reason);
}

/** Less its request ids, ports and times. */
function gist(reason = ''): string {
  return reason.replace(/[\w-]+/g, (word) => (/\d/.test(word) ? '' : word));
}
