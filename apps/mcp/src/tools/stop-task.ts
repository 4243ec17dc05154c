import { z } from 'zod';
import { idSchema } from '@leeway/protocol';
import { summarise, taskSummarySchema } from '../task-summary.js';
import { defineTool, ENDS } from '../tool.js';

const CONFIRMATION_SECONDS = 15;

export const stopTask = defineTool({
  name: 'stop_task',
  title: 'Stop a task',
  description: 'Stop one of your tasks, and whatever it delegated. Tasks that come after it are skipped.',
  annotations: ENDS,
  input: z.strictObject({ id: idSchema }),
  output: taskSummarySchema,
  async answer({ id }, { hub }, cancelled) {
    await hub.stopTask(id);
    return summarise(await hub.task(id, { waitSeconds: CONFIRMATION_SECONDS }, cancelled));
  },
});
