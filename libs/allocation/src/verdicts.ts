import { MINUTE_MS } from '@leeway/protocol/durations';
import { type Fit, fitOn, fitWords } from './fit.js';
import { mayUseOverage, type Obstacle, quotaObstacle, resetOf } from './obstacles.js';
import type { Standing } from './standing.js';
import type { Want } from './want.js';

/** Margins, in the units of `Fit.margin`. `npm run bench:allocation` shows what a change to one does. */
export const MARGINS = {
  /** With this much, an account takes work in rank order. With less, the roomiest goes first. */
  ample: 6,
  /** With less, work that can wait does. */
  safe: 2,
  /** But no longer than this: then it starts wherever it is expected to fit. */
  patienceMs: 45 * MINUTE_MS,
};

/** From best to worst. */
export const GRADES = ['ample', 'tight', 'unknown', 'overage', 'ruled-out'] as const;

/** Whether one account can carry one piece of work. */
export type Verdict = { standing: Standing } & (
  | { grade: 'ample' | 'unknown' }
  | { grade: 'tight' | 'overage'; fit: Fit }
  | {
      grade: 'ruled-out';
      obstacle: Obstacle;
      /** When to ask again, if that is before the obstacle lifts. */
      retryAtMs?: number;
    }
);

export function judge(standing: Standing, want: Want, nowMs: number): Verdict {
  const { account } = standing;
  const model = want.model ?? null;
  const obstacle = standing.obstacle ?? quotaObstacle(account, standing.windows, model, nowMs);
  if (obstacle) return { standing, grade: 'ruled-out', obstacle };

  const fit = fitOn(standing, { model, minutes: want.minutes ?? null, startedAtMs: null }, nowMs);
  if (!fit || fit.margin >= MARGINS.ample) return { standing, grade: standing.spare ? 'ample' : 'unknown' };

  const tooFull = (why: string): Obstacle => ({
    kind: 'quota',
    words: `${why}: ${fitWords(fit, standing)}`,
    lifts: resetOf(fit.window),
  });
  if (mayUseOverage(account)) return { standing, grade: fit.margin < 0 ? 'overage' : 'tight', fit };
  if (fit.margin < 0) return { standing, grade: 'ruled-out', obstacle: tooFull('would run out before the work ends') };
  if (fit.margin < MARGINS.safe) {
    if (account.reading?.paidOverage && !fit.isUntouched) {
      return { standing, grade: 'ruled-out', obstacle: tooFull('could run into paid overage') };
    }
    const patienceLeftMs = MARGINS.patienceMs - (want.waitedMs ?? Infinity);
    if (patienceLeftMs > 0) {
      const retryAtMs = nowMs + patienceLeftMs;
      return { standing, grade: 'ruled-out', obstacle: tooFull('may run out before the work ends'), retryAtMs };
    }
  }
  return { standing, grade: standing.spare ? 'tight' : 'unknown', fit };
}
