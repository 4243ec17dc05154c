import { z } from 'zod';
import { harnessSchema, textSchema } from './primitives.js';
import type { Reading } from './readings.js';

/** A machine asks for its turn to read an account, so that many machines poll it as one. */
export const pollClaimSchema = z.object({
  harness: harnessSchema,
  identity: textSchema(300).min(1),
  /** Reads of this account that failed in a row on this machine. */
  failures: z.number().int().min(0),
});
export type PollClaim = z.infer<typeof pollClaimSchema>;

export interface PollTurn {
  granted: boolean;
  askAgainInMs: number;
  /** The hub's newest reading, for a machine that is not given the turn. */
  usage?: Reading | null;
}
