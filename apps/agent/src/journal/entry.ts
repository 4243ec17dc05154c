import {
  assignmentSchema,
  costSchema,
  estimateSchema,
  outcomeSchema,
  prerequisitesSchema,
  taskOutlineSchema,
} from '@leeway/protocol';
import { z } from 'zod';
import { stepSchema, uploadSchema } from './step.js';

/** Raised when an older agent could no longer read an entry. Every later agent must still read this one. */
export const JOURNAL_VERSION = 1;

const queuedSchema = z.object({
  state: z.literal('queued'),
  attemptId: z.string(),
  /** With the planner's estimate, and only the prerequisites that are still to succeed. */
  assignment: assignmentSchema,
  queuedAtMs: z.number(),
  /** The planner's order: these need only end, however they do. */
  follows: prerequisitesSchema,
});
export type Queued = z.infer<typeof queuedSchema>;

const runningSchema = z.object({
  state: z.literal('running'),
  attemptId: z.string(),
  assignment: assignmentSchema,
  startedAtMs: z.number(),
  /** Within one boot, a process that left no trace never existed. Across two, the trace may have been lost. */
  bootId: z.string(),
  /** Its worktree, once it has one. */
  folder: z.string().optional(),
  step: stepSchema.optional(),
  /** Of the steps before this one. */
  peak: costSchema.optional(),
  resumed: z.boolean().optional(),
  /** Who was signed in to its profile when it was admitted. No other account may pay for it, or learn from it. */
  identity: z.string().optional(),
  /** Why the agent is ending it. */
  ending: outcomeSchema.pick({ kind: true, reason: true, setAside: true }).optional(),
});
export type Running = z.infer<typeof runningSchema>;
export type ForcedEnd = NonNullable<Running['ending']>;

const endedSchema = z.object({
  state: z.literal('ended'),
  attemptId: z.string(),
  /** Left out for an attempt that this machine never had, or could not read. */
  taskId: z.string().optional(),
  outline: taskOutlineSchema.optional(),
  accountId: z.string().optional(),
  estimate: estimateSchema.optional(),
  folder: z.string().optional(),
  peak: costSchema.optional(),
  startedAtMs: z.number().nullable(),
  endedAtMs: z.number(),
  outcome: outcomeSchema,
  upload: uploadSchema.optional(),
});
export type Ended = z.infer<typeof endedSchema>;

export const entrySchema = z.discriminatedUnion('state', [queuedSchema, runningSchema, endedSchema]);
export type Entry = z.infer<typeof entrySchema>;
