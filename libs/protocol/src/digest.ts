import { z } from 'zod';
import { concernSchema } from './conditions.js';
import { quotaReportSchema } from './history.js';
import { outcomeKindSchema, tokenUseSchema } from './outcomes.js';
import { instantSchema } from './primitives.js';
import { waitingReasonSchema } from './scheduling.js';
import { taskSchema } from './tasks.js';
import { changesSchema } from './workspaces.js';

const countSchema = z.number().int();

/** Without `since`, the last twelve hours. */
export const digestQuerySchema = z.object({ since: instantSchema.optional() });
export type DigestQuery = z.infer<typeof digestQuerySchema>;

const changeCountsSchema = changesSchema.pick({ fileCount: true, added: true, removed: true });

export const digestTaskSchema = taskSchema
  .pick({ id: true, title: true, status: true, condition: true, machine: true, lead: true, endedAt: true })
  .extend({ changes: changeCountsSchema.nullable() });
export type DigestTask = z.infer<typeof digestTaskSchema>;

const placeSchema = z.object({ machine: z.string(), account: z.string().nullable() });

/** A task went on with another account or machine. */
export const moveSchema = z.object({
  taskId: z.string(),
  title: z.string(),
  at: instantSchema,
  from: placeSchema,
  to: placeSchema,
  /** How the attempt before it ended. */
  outcome: outcomeKindSchema.nullable(),
  reason: z.string().nullable(),
});
export type Move = z.infer<typeof moveSchema>;

/** One reason for waiting, over the tasks that ended in the period or have yet to end. */
export const waitSchema = z.object({
  reason: waitingReasonSchema,
  tasks: countSchema,
  /** The longest that one of them waited for it. */
  longestSeconds: countSchema,
  stillWaiting: countSchema,
  /** What the oldest of those says. */
  words: z.string().nullable(),
});
export type Wait = z.infer<typeof waitSchema>;

/** The work of one lead, project or account. */
export const workShareSchema = z.object({
  /** Null for the owner's own tasks under `byLead`. */
  id: z.string().nullable(),
  name: z.string(),
  tasks: countSchema,
  done: countSchema,
  /** Or lost. */
  failed: countSchema,
  tokens: tokenUseSchema,
  /** Attempts at a prompt that reported no tokens, and so are missing from `tokens`. */
  unreported: countSchema,
});
export type WorkShare = z.infer<typeof workShareSchema>;

/** What happened since a time. Lists of tasks and moves hold the latest, and every count covers them all. */
export const digestSchema = z.object({
  since: instantSchema,
  until: instantSchema,
  /** Set when `since` is older: tasks that ended before this may have been deleted, and are not counted. */
  keptSince: instantSchema.nullable(),
  totals: z.object({
    done: countSchema,
    failed: countSchema,
    stopped: countSchema,
    skipped: countSchema,
    lost: countSchema,
    handedOn: countSchema,
    running: countSchema,
    waiting: countSchema,
    undecided: countSchema,
    moves: countSchema,
  }),
  attention: z.array(concernSchema),
  /** Failed, lost, or done with a reservation, and neither retried nor replied to since. */
  undecided: z.array(digestTaskSchema),
  /** Every other task that ended. */
  ended: z.array(digestTaskSchema),
  /** Over the worktrees of the tasks that ended. */
  changed: changeCountsSchema.extend({ worktrees: countSchema }),
  moves: z.array(moveSchema),
  waits: z.array(waitSchema),
  byLead: z.array(workShareSchema),
  byProject: z.array(workShareSchema),
  byAccount: z.array(workShareSchema),
  /** In percent of each account's week: what spare work saved, and what expired. */
  quota: quotaReportSchema.shape.accounts,
  warnings: quotaReportSchema.shape.warnings,
});
export type Digest = z.infer<typeof digestSchema>;
