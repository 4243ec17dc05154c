import { z } from 'zod';
import { machineCapacitySchema, taskQuerySchema } from '@leeway/protocol';
import { summarise, taskSummarySchema } from '../task-summary.js';
import { defineTool, LOOKS } from '../tool.js';

const PAGE_SIZE = 25;

export const tasks = defineTool({
  name: 'tasks',
  title: 'Tasks',
  description:
    'Your tasks, newest first, each with why it waits or why it failed. The order "line" lists those that wait, as they should start.',
  annotations: LOOKS,
  input: taskQuerySchema
    .pick({ status: true, batch: true, backlog: true, search: true, order: true, cursor: true })
    .strict(),
  output: z.object({
    tasks: z.array(taskSummarySchema),
    /** Only of the machines where one of these tasks waits. */
    capacity: z.array(machineCapacitySchema),
    nextCursor: z.string().optional(),
  }),
  async answer(query, { hub }) {
    const page = await hub.tasks({ ...query, limit: PAGE_SIZE });
    const waitedFor = new Set(page.tasks.filter(({ waiting }) => waiting).map(({ machine }) => machine));
    return {
      tasks: page.tasks.map(summarise),
      capacity: page.capacity.filter(({ machine }) => waitedFor.has(machine)),
      nextCursor: page.nextCursor ?? undefined,
    };
  },
});
