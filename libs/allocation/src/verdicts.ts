import { isCostKnown } from './cost.js';
import { type Fit, fitsOn, fitWords, MARGINS } from './fit.js';
import { lastToLift, mayUseOverage, type Obstacle, quotaObstacle, resetOf } from './obstacles.js';
import { spareObstacle } from './spare-work/rule.js';
import type { Standing } from './standing.js';
import type { Want } from './want.js';

/** From best to worst. */
export const GRADES = ['ample', 'tight', 'unknown', 'overage', 'ruled-out'] as const;

/** Whether one account can carry one piece of work. */
export type Verdict = { standing: Standing } & (
  { grade: 'ample' | 'unknown' } | { grade: 'tight' | 'overage'; fit: Fit } | { grade: 'ruled-out'; obstacle: Obstacle }
);

export function judge(standing: Standing, want: Want, nowMs: number, isHarnessBusy: boolean): Verdict {
  const { account } = standing;
  const model = want.model ?? null;
  const obstacle = standing.obstacle ?? quotaObstacle(account, standing.windows, model, nowMs);
  const minutes = want.minutes ?? null;
  const fitsNow = (): Fit[] =>
    fitsOn(standing, { model, minutes, isSpare: want.spare !== undefined, startedAtMs: null }, nowMs);
  if (want.spare && (obstacle?.kind ?? 'quota') === 'quota') {
    const own = spareObstacle({ want: want.spare, standing, isHarnessBusy, fits: fitsNow, minutes, nowMs });
    // A limit that lifts before the work is due is not what it waits for.
    const last = own?.lifts && obstacle ? lastToLift([own, obstacle]) : (own ?? obstacle);
    return last ? { standing, grade: 'ruled-out', obstacle: last } : { standing, grade: 'ample' };
  }
  if (obstacle) return { standing, grade: 'ruled-out', obstacle };

  const fits = fitsNow();
  const [fit] = fits;
  if (!fit || fit.margin >= MARGINS.ample) return { standing, grade: standing.spare ? 'ample' : 'unknown' };
  if (mayUseOverage(account)) return { standing, grade: fit.margin < 0 ? 'overage' : 'tight', fit };

  const tooFull = lastToLift(fits.flatMap((each) => riskOn(each, standing, want) ?? []));
  if (tooFull) return { standing, grade: 'ruled-out', obstacle: tooFull };
  if (!standing.spare) return { standing, grade: 'unknown' };
  // Until costs are measured, a guess must not overrule the rank for a hire that puts no other work at risk.
  const isLoneHire = !want.canWait && account.bookings.length === 0 && fit.margin >= 0;
  return isLoneHire && !isCostKnown(account.cost, fit.window)
    ? { standing, grade: 'ample' }
    : { standing, grade: 'tight', fit };
}

/** Why the work should not start with this little room, or null if it may. */
function riskOn(fit: Fit, standing: Standing, { canWait }: Want): Obstacle | null {
  // Work too big for a whole window must still start some time.
  if (fit.margin >= MARGINS.safe || fit.isUntouched) return null;
  const because = (risk: string): Obstacle => ({
    kind: 'quota',
    words: `${risk}: ${fitWords(fit, standing)}`,
    lifts: resetOf(fit.window),
  });
  if (fit.margin < 0) return because('would run out before the work ends');
  if (standing.account.reading?.paidOverage) return because('could run into paid overage');
  return canWait ? because('could run out before the work ends') : null;
}
