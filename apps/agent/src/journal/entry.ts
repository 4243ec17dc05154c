import {
  type Assignment,
  costSchema,
  estimateSchema,
  harnessSchema,
  outcomeSchema,
  permissionSchema,
} from '@leeway/protocol';
import { z } from 'zod';

/** Raised when an older agent could no longer read an entry. Every later agent must still read this one. */
export const JOURNAL_VERSION = 1;

const prerequisitesSchema = z.array(z.object({ taskId: z.string(), title: z.string() }));
const promptShape = { model: z.string().nullable(), prompt: z.string() };

const assignmentSchema = z.object({
  attemptId: z.string(),
  taskId: z.string(),
  batchId: z.string(),
  parentTaskId: z.string().nullable(),
  sequence: z.number(),
  waitedMs: z.number(),
  title: z.string(),
  lead: z.object({ id: z.string(), private: z.boolean() }).nullable(),
  cwd: z.string(),
  work: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('command'), command: z.array(z.string()) }),
    z.object({ kind: z.literal('endpoint'), endpoint: z.string(), ...promptShape }),
    z.object({
      kind: z.literal('harness'),
      harness: harnessSchema,
      accountId: z.string(),
      accountLabel: z.string(),
      profileLabel: z.string(),
      permission: permissionSchema,
      ...promptShape,
    }),
  ]),
  estimate: estimateSchema,
  after: prerequisitesSchema,
  worktree: z.boolean(),
  timeoutSeconds: z.number().nullable(),
  memoryLimitMiB: z.number().nullable(),
  handOn: z
    .object({
      attemptId: z.string(),
      harness: harnessSchema,
      profileLabel: z.string(),
      sessionId: z.string().nullable(),
      progress: z.string(),
    })
    .nullable(),
}) satisfies z.ZodType<Assignment>;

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
  resumed: z.boolean().optional(),
  /** Why the agent is ending it. */
  ending: outcomeSchema.pick({ kind: true, reason: true }).optional(),
});
export type Running = z.infer<typeof runningSchema>;
export type Ending = NonNullable<Running['ending']>;

const endedSchema = z.object({
  state: z.literal('ended'),
  attemptId: z.string(),
  /** Left out for an attempt that this machine never had, or could not read. */
  taskId: z.string().optional(),
  accountId: z.string().optional(),
  estimate: estimateSchema.optional(),
  folder: z.string().optional(),
  peak: costSchema.optional(),
  startedAtMs: z.number().nullable(),
  endedAtMs: z.number(),
  outcome: outcomeSchema,
});
export type Ended = z.infer<typeof endedSchema>;

export const entrySchema = z.discriminatedUnion('state', [queuedSchema, runningSchema, endedSchema]);
export type Entry = z.infer<typeof entrySchema>;
