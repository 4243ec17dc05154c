import { z } from 'zod';
import { pullChanges } from '@leeway/client/pull-changes';
import { Repository } from '@leeway/git';
import { UserError } from '@leeway/home/user-error';
import { idSchema } from '@leeway/protocol';
import { trustOf } from '../confinement.js';
import { ADDS, defineTool } from '../tool.js';

export const pullTask = defineTool({
  name: 'pull_task',
  title: 'Pull task',
  description:
    "Bring a worktree task's changes into your repository, as a branch to merge. Your files are not touched.",
  annotations: { ...ADDS, idempotentHint: true },
  input: z.strictObject({ id: idSchema }),
  output: z.object({ branch: z.string().nullable(), commit: z.string().nullable(), words: z.string() }),
  async answer({ id }, { hub, confinement, env }) {
    if (confinement.permission === 'read-only') {
      throw new UserError('This session may change nothing, and a pull adds a branch. Use task_diff.');
    }
    return pullChanges(hub, await Repository.at(confinement.folder, env, trustOf(confinement)), id, env);
  },
});
