import { idSchema, taskPatchSchema } from '@leeway/protocol';
import { summarise, taskSummarySchema } from '../task-summary.js';
import { ADDS, defineTool } from '../tool.js';

export const setPriority = defineTool({
  name: 'set_priority',
  title: 'Set a priority',
  description:
    'Move one of your waiting tasks in the line. High starts next; spare runs only on quota that would expire.',
  annotations: { ...ADDS, idempotentHint: true },
  input: taskPatchSchema.extend({ id: idSchema }),
  output: taskSummarySchema,
  async answer({ id, priority }, { hub }) {
    return summarise(await hub.changeTask(id, { priority }));
  },
});
