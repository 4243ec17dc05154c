import { z } from 'zod';
import { jsonBytes, LIMITS } from './limits.js';
import {
  absolutePathSchema,
  harnessSchema,
  idSchema,
  instantSchema,
  modelSchema,
  nameSchema,
  permissionSchema,
  textSchema,
} from './primitives.js';
import { declaredEstimateSchema, prioritySchema, touchesSchema } from './scheduling.js';
import { baseSchema, innerPathSchema } from './workspaces.js';

function fitsPromptLimit(value: string | string[]): boolean {
  return jsonBytes(value) <= LIMITS.promptBytes;
}
const TOO_LONG = `must be at most ${LIMITS.promptBytes} bytes`;

const taskFields = z.strictObject({
  /** The working folder. Or name a `project`, which may live in a different folder on each machine. */
  cwd: absolutePathSchema.optional(),
  project: nameSchema.optional(),
  prompt: textSchema(LIMITS.promptBytes).regex(/\S/, 'must not be blank').refine(fitsPromptLimit, TOO_LONG).optional(),
  command: z
    .array(textSchema(LIMITS.promptBytes))
    .min(1)
    .max(LIMITS.commandArguments)
    .refine(([program]) => /^[^-]/.test(program ?? ''), 'must start with a program')
    .refine(fitsPromptLimit, TOO_LONG)
    .optional(),
  title: textSchema(LIMITS.titleCharacters).trim().min(1).optional(),
  harness: harnessSchema.optional(),
  /** An OpenAI-compatible endpoint named in a machine's config, in place of a harness. */
  endpoint: nameSchema.optional(),
  model: modelSchema.optional(),
  account: nameSchema.optional(),
  role: nameSchema.optional(),
  machine: nameSchema.optional(),
  after: z.array(idSchema).max(LIMITS.prerequisitesPerTask).optional(),
  touches: touchesSchema.optional(),
  estimate: declaredEstimateSchema.optional(),
  permission: permissionSchema.optional(),
  worktree: z.boolean().optional(),
  /** What its worktree starts from. Without one, the HEAD of the machine that runs it. */
  base: baseSchema.optional(),
  /** Where in a project's worktree it works. */
  subfolder: innerPathSchema.optional(),
  timeoutSeconds: z
    .number()
    .int()
    .positive()
    .max(7 * 24 * 3600)
    .optional(),
  memoryLimitMiB: z.number().int().positive().optional(),
  /** Safe to run again elsewhere if its machine goes unheard. */
  repeatable: z.boolean().optional(),
  priority: prioritySchema.optional(),
  /** It waits in the line until then. */
  notBefore: instantSchema.optional(),
});

const PROMPT_ONLY_FIELDS = ['harness', 'endpoint', 'model', 'account', 'role'] as const;

function checkCombination(task: Omit<z.infer<typeof taskFields>, 'after'>, context: z.RefinementCtx): void {
  const refuse = (field: string, message: string): void => {
    context.addIssue({ code: 'custom', path: [field], message });
  };
  if (!task.prompt === !task.command) refuse('prompt', 'give either prompt or command');
  if (!task.cwd === !task.project) refuse('cwd', 'give either cwd or project');
  if (task.endpoint && (task.harness ?? task.account)) refuse('endpoint', 'cannot go with harness or account');
  if (task.base && !task.worktree) refuse('base', 'needs worktree');
  if (task.subfolder && !(task.worktree && task.project)) refuse('subfolder', 'needs worktree and project');
  for (const field of PROMPT_ONLY_FIELDS) {
    if (task.command && task[field]) refuse(field, 'applies to a prompt, not to a command');
  }
}

export const taskRequestSchema = taskFields.superRefine(checkCombination);
export type TaskRequest = z.infer<typeof taskRequestSchema>;

export const taskPatchSchema = z.strictObject({ priority: prioritySchema });
export type TaskPatch = z.infer<typeof taskPatchSchema>;

export const replyRequestSchema = z.strictObject({
  prompt: taskFields.shape.prompt.unwrap(),
  priority: prioritySchema.optional(),
});
export type ReplyRequest = z.infer<typeof replyRequestSchema>;

/** `after` may also hold the indexes of earlier parts. */
export const batchPartSchema = taskFields
  .extend({
    after: z
      .array(z.union([idSchema, z.number().int().min(0)]))
      .max(LIMITS.prerequisitesPerTask)
      .optional(),
  })
  .superRefine(checkCombination);
export type BatchPart = z.infer<typeof batchPartSchema>;

export const batchRequestSchema = z
  .strictObject({ parts: z.array(batchPartSchema).min(1).max(LIMITS.batchParts) })
  .superRefine(({ parts }, context) => {
    parts.forEach((part, index) => {
      if (part.after?.some((earlier) => typeof earlier === 'number' && earlier >= index)) {
        context.addIssue({ code: 'custom', path: ['parts', index, 'after'], message: 'may name only earlier parts' });
      }
    });
  });
export type BatchRequest = z.infer<typeof batchRequestSchema>;
