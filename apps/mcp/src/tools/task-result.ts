import { z } from 'zod';
import { accountNameOf, attemptSchema, changesSchema, checkSchema, idSchema } from '@leeway/protocol';
import { pageOf } from '../pages.js';
import { summarise, taskSummarySchema } from '../task-summary.js';
import { defineTool, LOOKS } from '../tool.js';

const LOG_TAIL_BYTES = 4000;
const LISTED_FILES = 50;

export const taskResult = defineTool({
  name: 'task_result',
  title: 'Task result',
  description:
    "One task's result, its attempts, the files it changed and any tools it was denied. With no result, the end of its log. " +
    'A long result comes in pages: pass nextOffset back as offset.',
  annotations: LOOKS,
  input: z.strictObject({ id: idSchema, offset: z.number().int().min(0).default(0) }),
  output: taskSummarySchema.extend({
    result: z.string().optional(),
    nextOffset: z.number().optional(),
    logTail: z.string().optional(),
    exitCode: z.number().nullable(),
    cwd: z.string().nullable(),
    deniedTools: z.array(z.string()),
    changes: changesSchema.pick({ base: true, commit: true, branch: true, files: true, fileCount: true }).optional(),
    check: checkSchema.optional(),
    /** What its worktree lacked of a whole checkout. */
    worktreeNotes: z.array(z.string()).optional(),
    attempts: z.array(
      attemptSchema
        .pick({ machine: true, outcome: true, reason: true })
        .extend({ tokens: attemptSchema.shape.tokens.optional(), account: z.string().optional() }),
    ),
  }),
  async answer({ id, offset }, { hub, resultBytes }) {
    const task = await hub.task(id);
    const { result, exitCode, cwd, deniedTools } = task;
    const { page, nextOffset } = pageOf(result ?? '', offset, resultBytes);
    const said =
      result === null ? { logTail: (await hub.log(id, { tail: LOG_TAIL_BYTES })).text } : { result: page, nextOffset };
    const attempts = task.attempts.map((attempt) => ({
      ...attempt,
      account: attempt.accountChoice ? accountNameOf(attempt.accountChoice) : undefined,
    }));
    const inWorktree = task.worktree && {
      changes: task.changes ? { ...task.changes, files: task.changes.files.slice(0, LISTED_FILES) } : undefined,
      check: task.check ?? undefined,
      worktreeNotes: task.worktree.notes,
    };
    return { ...summarise(task), ...said, exitCode, cwd, deniedTools, ...inWorktree, attempts };
  },
});
