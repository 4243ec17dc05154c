import { z } from 'zod';
import { LIMITS } from './limits.js';
import { instantSchema, nameSchema, sentenceSchema, textSchema } from './primitives.js';
import { worktreeReportSchema } from './workspaces.js';

export const outcomeKindSchema = z.enum([
  'done',
  'failed',
  /** The provider asked to slow down, and the harness's own retries ran out. */
  'slowed',
  /** The plan is used up. */
  'limit',
  /** The vendor does not accept the sign-in: it has ended, or its account is refused. */
  'signed-out',
  'stopped',
  'timed-out',
  'out-of-memory',
  /** It may have run, and how it ended cannot be known. */
  'lost',
  /** Never started: what it comes after did not succeed. */
  'skipped',
  /** Never started: the machine gave it back. */
  'withdrawn',
  /** Never started: the machine's own config forbids it. */
  'refused',
]);
export type OutcomeKind = z.infer<typeof outcomeKindSchema>;

const tokenCountSchema = z.number().min(0).max(Number.MAX_SAFE_INTEGER);

export const tokenUseSchema = z.object({
  input: tokenCountSchema,
  cachedInput: tokenCountSchema,
  output: tokenCountSchema,
});
export type TokenUse = z.infer<typeof tokenUseSchema>;

/** How one attempt ended. */
export const outcomeSchema = z.object({
  kind: outcomeKindSchema,
  /** Why it did not succeed or, with `done`, what it was not allowed to do and what it left running. */
  reason: sentenceSchema.optional(),
  exitCode: z.int32().optional(),
  /** The final answer, or the last thing said before it was cut off. */
  result: textSchema(LIMITS.resultCharacters).optional(),
  deniedTools: z.array(nameSchema).max(100).optional(),
  /** The harness's session or thread, for a later attempt to continue. */
  sessionId: nameSchema.optional(),
  /** It continued an earlier session. A vendor may refuse another account's transcript, so a fresh one may yet work. */
  resumed: z.boolean().optional(),
  /** With `limit`: when it lifts, and the model if only that one is used up. */
  limit: z.object({ resetsAt: instantSchema.optional(), model: nameSchema.optional() }).optional(),
  /** The trouble was not the task's, but that of its account, of its profile on this machine, or of `limit.model` there. */
  setAside: z.enum(['account', 'profile', 'model']).optional(),
  tokens: tokenUseSchema.optional(),
  worktree: worktreeReportSchema.optional(),
});
export type Outcome = z.infer<typeof outcomeSchema>;
