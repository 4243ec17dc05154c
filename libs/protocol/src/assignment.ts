import { z } from 'zod';
import { harnessSchema, permissionSchema } from './primitives.js';
import { estimateSchema, prioritySchema } from './scheduling.js';
import { worktreeOrderSchema } from './workspaces.js';

const promptShape = { model: z.string().nullable(), prompt: z.string() };

const workSchema = z.discriminatedUnion('kind', [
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
]);
export type Work = z.infer<typeof workSchema>;

/** The part of an account's policy that says which work it may see. */
const fenceSchema = z.object({
  accountId: z.string(),
  accountName: z.string(),
  folders: z.array(z.string()),
  exclusive: z.boolean(),
});
export type Fence = z.infer<typeof fenceSchema>;

/** What an attempt is told of the session that it continues. */
const handOnSchema = z.object({
  /** The earlier session ended by itself, and the prompt answers it. Otherwise it was cut off. */
  isReply: z.boolean().optional(),
  attemptId: z.string(),
  harness: harnessSchema,
  profileLabel: z.string(),
  /** Null when it ran on another machine, or left no transcript. */
  sessionId: z.string().nullable(),
  /** What it had said and done, for a fresh session. */
  progress: z.string(),
});
export type HandOn = z.infer<typeof handOnSchema>;

export const prerequisitesSchema = z.array(z.object({ taskId: z.string(), title: z.string() }));

/**
 * One attempt, as the hub offers it and the journal stores it. Older hubs and journals lack any field that is
 * added, so each must be optional. An older agent ignores it: if that would be wrong, add an `AgentFeature` too.
 */
export const assignmentSchema = z.object({
  attemptId: z.string(),
  taskId: z.string(),
  batchId: z.string(),
  /** The task that delegated it. A child goes first, and is not held by the files of a parent that waits. */
  parentTaskId: z.string().nullable(),
  priority: prioritySchema.optional(),
  /** Lower was submitted earlier. */
  sequence: z.number(),
  /** How long it had already waited when this was sent, since the two clocks may differ. */
  waitedMs: z.number(),
  title: z.string(),
  lead: z.object({ id: z.string(), private: z.boolean() }).nullable(),
  /** It was submitted by a private lead, which may since have been removed. */
  private: z.boolean().optional(),
  cwd: z.string(),
  /** For the machine to judge again, since only it can follow links. */
  fences: z.array(fenceSchema).optional(),
  work: workSchema,
  estimate: estimateSchema,
  /** The prerequisites that the hub has not yet seen succeed. */
  after: prerequisitesSchema,
  worktree: z.boolean(),
  /** With `worktree`, from a hub that carries changes. */
  worktreeOrder: worktreeOrderSchema.optional(),
  timeoutSeconds: z.number().nullable(),
  memoryLimitMiB: z.number().nullable(),
  handOn: handOnSchema.nullable(),
});
export type Assignment = z.infer<typeof assignmentSchema>;
