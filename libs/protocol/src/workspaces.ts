import { z } from 'zod';
import { artifactIdSchema } from './artifacts.js';
import { LIMITS } from './limits.js';
import { idSchema, nameSchema, pathSchema, sentenceSchema, textSchema } from './primitives.js';

export const commitSchema = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "must be a commit's full id");

/** A path that stays inside the folder that it is relative to. */
export const innerPathSchema = pathSchema.refine(
  (path) => path.split('/').every((step) => !['', '.', '..', '.git'].includes(step)),
  'must be a relative path inside the project, such as apps/web',
);

const bundlesSchema = z.array(artifactIdSchema).max(LIMITS.bundlesPerCommit);

/** The commit that a worktree starts from. */
export const baseSchema = z.strictObject({
  commit: commitSchema,
  /** An uploaded git bundle of what no remote has. Without one, a machine must have the commit or fetch it. */
  bundle: artifactIdSchema.optional(),
});
export type Base = z.infer<typeof baseSchema>;

const countSchema = z.number().int().min(0);

export const changedFileSchema = z.object({
  path: pathSchema,
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  /** Its path before a rename. */
  from: pathSchema.optional(),
  /** Lines. Null for a binary file. */
  added: countSchema.nullable(),
  removed: countSchema.nullable(),
});
export type ChangedFile = z.infer<typeof changedFileSchema>;

/** The commits that a worktree task made on its base. A reply's include those of the task that it follows. */
export const changesSchema = z.object({
  base: commitSchema,
  commit: commitSchema,
  branch: pathSchema,
  /** The first of them. The three counts cover them all. */
  files: z.array(changedFileSchema).max(LIMITS.listedFiles),
  fileCount: countSchema,
  added: countSchema,
  removed: countSchema,
  /** The bundles that lead to `commit`, in order. Null when the commits stayed on their machine. */
  bundles: bundlesSchema.nullable(),
  /** The artifact that `GET /v1/tasks/:id/diff` serves. `cut`: it passed the limit, and is not whole. */
  patch: z.object({ id: artifactIdSchema, cut: z.boolean() }).nullable(),
});
export type Changes = z.infer<typeof changesSchema>;

/** The last run of a project's check. */
export const checkSchema = z.object({
  command: sentenceSchema,
  passed: z.boolean(),
  /** 2 when it failed once and the session had one more turn. */
  runs: z.number().int().min(1),
  /** The end of what it printed. */
  output: textSchema(LIMITS.checkOutputCharacters),
});
export type Check = z.infer<typeof checkSchema>;

/** What an attempt left in its worktree. */
export const worktreeReportSchema = z.object({
  changes: changesSchema.nullable(),
  check: checkSchema.nullable(),
  /** What the worktree lacks of a whole checkout, and what of it did not come back. */
  notes: z.array(sentenceSchema).max(LIMITS.worktreeNotes),
  /** Why some of the work is on that machine alone, and where. The task then goes on nowhere else. */
  stranded: sentenceSchema.nullable(),
});
export type WorktreeReport = z.infer<typeof worktreeReportSchema>;

/** A task's worktree, as its last attempt left it. */
export const worktreeSchema = worktreeReportSchema.pick({ notes: true, stranded: true }).extend({
  /** The id of the task that began it. Replies share it. */
  id: z.string(),
  branch: z.string(),
  /** The commit that the request named. */
  base: z.string().nullable(),
});
export type Worktree = z.infer<typeof worktreeSchema>;

const carriedSchema = changesSchema.pick({ base: true, commit: true, bundles: true });
export type CarriedChanges = z.infer<typeof carriedSchema>;

/** How a machine is to make or find an attempt's worktree. */
export const worktreeOrderSchema = z.object({
  id: idSchema,
  /** Null: the machine's own HEAD. */
  base: baseSchema.nullable(),
  /** Where the task works, relative to the assignment's `cwd`. */
  subfolder: innerPathSchema.nullable(),
  /** The worktrees of the tasks that it comes after. `changes` is null where the hub knows of none to carry. */
  after: z.array(z.object({ id: idSchema, changes: carriedSchema.nullable() })),
  /** What earlier attempts and replies have done in it. */
  changes: carriedSchema.nullable(),
  /** An earlier attempt was lost on another machine, so what it did is not among them. */
  incomplete: z.boolean(),
});
export type WorktreeOrder = z.infer<typeof worktreeOrderSchema>;

export const cleanRequestSchema = z.strictObject({ machine: nameSchema.optional(), dryRun: z.boolean().optional() });
export type CleanRequest = z.infer<typeof cleanRequestSchema>;

export const cleanedWorktreeSchema = z.object({
  id: z.string(),
  folder: z.string(),
  /** Why it stays. Null for one that was removed, or would be. */
  keptBecause: z.string().nullable(),
});
export type CleanedWorktree = z.infer<typeof cleanedWorktreeSchema>;

/** What the hub knows of a worktree that it asks a machine to remove. */
export interface WorktreeRemoval {
  id: string;
  /** An unfinished task works in it. */
  busy: boolean;
  /** The commits that the hub has bundles of. */
  stored: string[];
  dryRun: boolean;
}

export const cleaningSchema = z.object({
  machines: z.array(
    z.object({
      machine: z.string(),
      /** Why the machine could not be asked. */
      failure: z.string().nullable(),
      worktrees: z.array(cleanedWorktreeSchema),
    }),
  ),
});
export type Cleaning = z.infer<typeof cleaningSchema>;
