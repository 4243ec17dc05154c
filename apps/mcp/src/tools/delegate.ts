import { z } from 'zod';
import { sharesCheckout } from '@leeway/client/shared-checkout';
import { WorktreeBases } from '@leeway/client/worktree-bases';
import { type BatchPart, batchPartSchema, LIMITS, nameSchema, pathSchema } from '@leeway/protocol';
import { DEFAULT_PERMISSION } from '@leeway/protocol/permissions';
import { confine, trustOf } from '../confinement.js';
import { summarise, taskSummarySchema } from '../task-summary.js';
import { ADDS, defineTool } from '../tool.js';

const { subfolder, ...field } = batchPartSchema.shape;

const USE_WORKTREES =
  'Several tasks will edit the same folder. With worktree: true, each has a checkout and a branch of its own.';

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
  worktree: field.worktree.describe('Work on a branch of its own, from your HEAD. Get it back with pull_task'),
  base: nameSchema.optional().describe('With worktree: a branch, tag or commit in place of your HEAD'),
  withChanges: z.boolean().optional().describe('With worktree: add your uncommitted changes'),
  priority: field.priority.describe('high starts next; spare runs only on quota that would expire'),
  notBefore: z.string().optional().describe('An ISO time, with its zone, before which it does not start'),
  repeatable: field.repeatable.describe('Safe to run again if its machine goes unheard'),
});

export const delegate = defineTool({
  name: 'delegate',
  title: 'Delegate',
  description:
    `Hand up to ${LIMITS.batchParts} parts to workers. Leeway picks each one's machine and account, starts it when ` +
    'there is room, and hands it on if the account runs out. Answers at once; follow with wait_for_tasks.',
  annotations: ADDS,
  input: z.strictObject({
    parts: z.array(partSchema).min(1).max(LIMITS.batchParts),
    idempotencyKey: nameSchema.optional().describe('Sent again with the same key and parts, it makes no more tasks'),
  }),
  output: z.object({
    batchId: z.string(),
    tasks: z.array(taskSummarySchema.extend({ accountReason: z.string().optional() })),
    remarks: z.array(z.string()).optional(),
  }),
  async answer({ parts, idempotencyKey }, { hub, confinement, env }) {
    const bases = new WorktreeBases({ hub, env, folder: confinement.folder, trust: trustOf(confinement) });
    const requests: BatchPart[] = [];
    for (const { base: ref, withChanges, ...part } of parts) {
      requests.push(await bases.add(confine(part, confinement), { ref, withChanges }));
    }
    const batch = await hub.submitBatch({ parts: requests }, idempotencyKey);
    const isConfined = parts.some(({ permission = DEFAULT_PERMISSION }, index) => {
      const granted = requests[index]?.permission;
      return granted !== undefined && granted !== permission;
    });
    const remarks = [
      ...bases.remarks,
      ...(isConfined ? [`Your workers get no more than your own permission, ${confinement.permission}.`] : []),
      ...new Set(batch.tasks.flatMap(({ narrowed }) => narrowed ?? [])),
      ...((await sharesCheckout(hub, batch.tasks, requests)) ? [USE_WORKTREES] : []),
    ];
    const tasks = batch.tasks.map((task) => ({ ...summarise(task), accountReason: task.accountChoice?.reason }));
    return { batchId: batch.id, tasks, remarks: remarks.length > 0 ? remarks : undefined };
  },
});
