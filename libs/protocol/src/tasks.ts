import { z } from 'zod';
import { toneSchema } from './conditions.js';
import { accountChoiceSchema } from './hires.js';
import { LIMITS } from './limits.js';
import { outcomeKindSchema, tokenUseSchema } from './outcomes.js';
import { idSchema, instantSchema, nameSchema, pageQuerySchema, pageShape, textSchema } from './primitives.js';
import { costSchema, estimateSchema, machineCapacitySchema, prioritySchema, waitingSchema } from './scheduling.js';
import { taskRequestSchema } from './task-requests.js';
import { changesSchema, checkSchema, worktreeSchema } from './workspaces.js';

export const taskStatusSchema = z.enum(['queued', 'running', 'done', 'failed', 'stopped', 'skipped', 'lost']);
export type TaskStatus = z.infer<typeof taskStatusSchema>;

/** One run of a task. An offer that was taken back before it started is not one. */
export const attemptSchema = z.object({
  id: z.string(),
  number: z.number().int(),
  machine: z.string(),
  accountChoice: accountChoiceSchema.nullable(),
  startedAt: instantSchema.nullable(),
  endedAt: instantSchema.nullable(),
  outcome: outcomeKindSchema.nullable(),
  reason: z.string().nullable(),
  exitCode: z.number().int().nullable(),
  /** The most that its whole process tree was measured to use. */
  peak: costSchema.nullable(),
  /** What the harness or endpoint reported. */
  tokens: tokenUseSchema.nullable(),
  /** The harness's session or thread. */
  sessionId: z.string().nullable(),
  /** The rule that chose its machine and account. */
  decidedBy: z.string().nullable(),
});
export type Attempt = z.infer<typeof attemptSchema>;

/** Links a task to the one that it retries or replies to. */
export const continuationSchema = z.object({ taskId: z.string(), kind: z.enum(['retry', 'reply']) });
export type Continuation = z.infer<typeof continuationSchema>;

/** How a task stands, for people. It says more than the status, such as that a running task's machine is unheard. */
export const taskConditionSchema = z.object({
  state: z.enum([
    ...taskStatusSchema.exclude(['queued']).options,
    'waiting',
    'starting',
    'stopping',
    'unheard',
    'silent',
  ]),
  label: z.string(),
  tone: toneSchema,
  /** Why, where there is more to say than the label. */
  words: z.string().nullable(),
  /** When its machine was last heard, or when a silent harness last spoke. */
  since: instantSchema.nullable(),
});
export type TaskCondition = z.infer<typeof taskConditionSchema>;

export const taskSchema = z.object({
  id: z.string(),
  batchId: z.string(),
  /** Lower was submitted earlier. */
  sequence: z.number().int(),
  parentId: z.string().nullable(),
  lead: z.object({ id: z.string(), name: z.string() }).nullable(),
  title: z.string(),
  status: taskStatusSchema,
  condition: taskConditionSchema,
  priority: prioritySchema,
  notBefore: instantSchema.nullable(),
  continues: continuationSchema.nullable(),
  /** The name of the backlog that it came from. */
  backlog: z.string().nullable(),
  /** Why it failed, or was stopped, skipped or lost. */
  reason: z.string().nullable(),
  machine: z.string().nullable(),
  /** The folder it works in: its own worktree, once it has one. */
  cwd: z.string().nullable(),
  after: z.array(z.string()),
  estimate: estimateSchema,
  waiting: waitingSchema.nullable(),
  accountChoice: accountChoiceSchema.nullable(),
  exitCode: z.number().int().nullable(),
  result: z.string().nullable(),
  deniedTools: z.array(z.string()),
  /** Only in the answer to a submission, retry or reply: why it will, or may, get less permission than it asked for. */
  narrowed: z.string().optional(),
  /** Null unless it works in a worktree. */
  worktree: worktreeSchema.nullable(),
  changes: changesSchema.nullable(),
  check: checkSchema.nullable(),
  attempts: z.array(attemptSchema),
  createdAt: instantSchema,
  startedAt: instantSchema.nullable(),
  endedAt: instantSchema.nullable(),
  /** Grows with every change, so that a late event cannot undo a newer one. */
  revision: z.number().int(),
});
export type Task = z.infer<typeof taskSchema>;

/** One task, with what it was asked to do. */
export const taskDetailSchema = taskSchema.extend({
  prompt: z.string().nullable(),
  command: z.array(z.string()).nullable(),
  /** Submitting this again asks for the same. */
  request: taskRequestSchema,
  /** Its retries and replies, oldest first. */
  continuedBy: z.array(continuationSchema),
});
export type TaskDetail = z.infer<typeof taskDetailSchema>;

/** Newest first: the tasks that share a worktree. */
export const worktreeTasksSchema = z.object({ tasks: z.array(taskSchema) });
export type WorktreeTasks = z.infer<typeof worktreeTasksSchema>;

export const batchSchema = z.object({ id: z.string(), tasks: z.array(taskSchema) });
export type Batch = z.infer<typeof batchSchema>;

export const taskFilterSchema = z.object({
  /** `unsuccessful` is failed or lost. */
  status: z.enum([...taskStatusSchema.options, 'unfinished', 'ended', 'unsuccessful']).optional(),
  machine: nameSchema.optional(),
  batch: idSchema.optional(),
  lead: idSchema.optional(),
  backlog: nameSchema.optional(),
  priority: prioritySchema.optional(),
  /** Every word must be in its id, title, reason, machine, lead or account. */
  search: textSchema(LIMITS.titleCharacters).optional(),
  /** Whether a retry or a reply has followed it. */
  continued: z.stringbool().optional(),
});
export type TaskFilter = z.infer<typeof taskFilterSchema>;

export const taskQuerySchema = pageQuerySchema.extend({
  ...taskFilterSchema.shape,
  /** `line` lists only queued tasks, in the order that they should start. */
  order: z.enum(['newest', 'line']).optional(),
});
export type TaskQuery = z.infer<typeof taskQuerySchema>;

/** How many tasks match a filter, however many there are. */
export const taskCountsSchema = z.object({
  counts: z.record(taskStatusSchema, z.number().int()),
  total: z.number().int(),
});
export type TaskCounts = z.infer<typeof taskCountsSchema>;

/** The new task, and the retries of those that were skipped behind the old one. */
export const retrySchema = taskSchema.extend({ broughtBack: z.array(taskSchema) });
export type Retry = z.infer<typeof retrySchema>;

/** With the capacity of each connected machine. */
export const taskListSchema = z.object({
  tasks: z.array(taskSchema),
  capacity: z.array(machineCapacitySchema),
  ...pageShape,
});
export type TaskList = z.infer<typeof taskListSchema>;

/** Holds the answer for up to this long, until there is something to say. */
export const waitSecondsSchema = z.coerce.number().min(0).max(60).default(0);

export const taskWaitQuerySchema = z.object({ waitSeconds: waitSecondsSchema });
export type TaskWaitQuery = z.infer<typeof taskWaitQuerySchema>;

export const logQuerySchema = taskWaitQuerySchema.extend({
  offset: z.coerce.number().int().min(0).default(0),
  /** Skips ahead to the log's last this many bytes. */
  tail: z.coerce.number().int().positive().optional(),
});
export type LogQuery = z.infer<typeof logQuerySchema>;

/** A slice of the log of all a task's attempts. Offsets count bytes; a slice never splits a character. */
export const logSliceSchema = z.object({
  text: z.string(),
  offset: z.number().int(),
  nextOffset: z.number().int(),
  /** The task has ended and nothing follows this slice. */
  complete: z.boolean(),
  /** There was a log, and it has passed its retention. */
  deleted: z.literal(true).optional(),
});
export type LogSlice = z.infer<typeof logSliceSchema>;

export const candidateSchema = z.object({
  machine: z.string(),
  account: z.string().nullable(),
  accountName: z.string().optional(),
  accountId: z.string().nullable(),
  verdict: z.enum(['chosen', 'possible', 'ruled-out']),
  reason: z.string(),
});
export type Candidate = z.infer<typeof candidateSchema>;

/** A placement decision, with every machine and account that was considered. */
export const placementSchema = z.object({
  decidedAt: instantSchema,
  machine: z.string().nullable(),
  accountChoice: accountChoiceSchema.nullable(),
  waiting: waitingSchema.nullable(),
  candidates: z.array(candidateSchema),
  /** The rule that chose. Left out when nothing was chosen. */
  decidedBy: z.string().optional(),
});
export type Placement = z.infer<typeof placementSchema>;

/** Without `attempt`, the latest decision. */
export const placementQuerySchema = z.object({ attempt: z.coerce.number().int().positive().optional() });
export type PlacementQuery = z.infer<typeof placementQuerySchema>;
