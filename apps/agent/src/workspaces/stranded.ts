import type { Outcome } from '@leeway/protocol';
import { sentence } from '../platform/sentence.js';

/** Says that some work is on this machine alone, in the reason too, which every list shows. */
export function withStranded(outcome: Outcome, words: string): Outcome {
  const report = outcome.worktree ?? { changes: null, check: null, notes: [], stranded: null };
  const after = (earlier: string | null | undefined): string => sentence(earlier ? `${earlier} ${words}` : words);
  return { ...outcome, reason: after(outcome.reason), worktree: { ...report, stranded: after(report.stranded) } };
}
