import { z } from 'zod';
import { idSchema, withoutBinaryContents } from '@leeway/protocol';
import { pageOf } from '../pages.js';
import { defineTool, LOOKS } from '../tool.js';

export const taskDiff = defineTool({
  name: 'task_diff',
  title: 'Task diff',
  description: "A worktree task's changes, as a diff. A long one comes in pages: pass nextOffset back as offset.",
  annotations: LOOKS,
  input: z.strictObject({ id: idSchema, offset: z.number().int().min(0).default(0) }),
  output: z.object({
    diff: z.string(),
    nextOffset: z.number().optional(),
    /** It passed the limit, and only a pull gives the whole. */
    cut: z.literal(true).optional(),
  }),
  async answer({ id, offset }, { hub, resultBytes }) {
    const [patch, { changes }] = await Promise.all([hub.diff(id), hub.task(id)]);
    const { page, nextOffset } = pageOf(withoutBinaryContents(patch), offset, resultBytes);
    return { diff: page, nextOffset, cut: changes?.patch?.cut || undefined };
  },
});
