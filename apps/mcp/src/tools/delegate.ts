import { z } from 'zod';
import { batchPartSchema, LIMITS, pathSchema } from '@leeway/protocol';
import { confine } from '../confinement.js';
import { summarise, taskSummarySchema } from '../task-summary.js';
import { ADDS, defineTool } from '../tool.js';

const field = batchPartSchema.shape;

const partSchema = z.strictObject({
  ...field,
  prompt: field.prompt.describe('Whole instructions: the worker sees nothing of this conversation'),
  command: field.command.describe('A program and its arguments, in place of a prompt'),
  cwd: pathSchema.optional().describe('The working folder. Default: yours'),
  project: field.project.describe('A named project, in place of cwd'),
  account: field.account.describe('Leave out, unless it must be this account'),
  after: field.after.describe('Task ids, or indexes of earlier parts, that must succeed first'),
  touches: field.touches.describe('Files it changes. Tasks that share one never run together'),
  permission: field.permission.describe('Default: edit. Never wider than your own'),
  worktree: field.worktree.describe('Work in a git worktree of its own'),
  repeatable: field.repeatable.describe('Safe to run again if its machine goes unheard'),
});

export const delegate = defineTool({
  name: 'delegate',
  title: 'Delegate',
  description:
    `Hand up to ${LIMITS.batchParts} parts to workers. Leeway picks each one's machine and account, starts it when ` +
    'there is room, and hands it on if the account runs out. Answers at once; follow with wait_for_tasks.',
  annotations: ADDS,
  input: z.strictObject({ parts: z.array(partSchema).min(1).max(LIMITS.batchParts) }),
  output: z.object({
    batchId: z.string(),
    tasks: z.array(taskSummarySchema.extend({ accountReason: z.string().optional() })),
  }),
  async answer({ parts }, { hub, confinement }) {
    const batch = await hub.submitBatch({ parts: parts.map((part) => confine(part, confinement)) });
    const tasks = batch.tasks.map((task) => ({ ...summarise(task), accountReason: task.accountChoice?.reason }));
    return { batchId: batch.id, tasks };
  },
});
