import { z } from 'zod';
import { digestSchema, digestWords, HOUR_MS, moveWords, waitWords } from '@leeway/protocol';
import { defineTool, LOOKS } from '../tool.js';

const MOST_LINES = 10;

export const digest = defineTool({
  name: 'digest',
  title: 'Digest',
  description:
    'What became of your tasks lately: how they ended, which need a decision, what moved and waited, and their tokens.',
  annotations: LOOKS,
  input: z.strictObject({ hours: z.number().positive().max(8760).default(12).describe('How far back to look') }),
  output: digestSchema.pick({ totals: true, byProject: true, byAccount: true }).extend({
    summary: z.string(),
    undecided: z.array(z.object({ id: z.string(), title: z.string(), reason: z.string().nullable() })),
    moves: z.array(z.object({ taskId: z.string(), words: z.string(), reason: z.string().nullable() })),
    waits: z.array(z.string()),
  }),
  async answer({ hours }, { hub }) {
    const answer = await hub.digest({ since: new Date(Date.now() - hours * HOUR_MS).toISOString() });
    return {
      ...answer,
      summary: digestWords(answer),
      undecided: answer.undecided.slice(0, MOST_LINES).map((task) => ({ ...task, reason: task.condition.words })),
      moves: answer.moves.slice(0, MOST_LINES).map((move) => ({ ...move, words: moveWords(move) })),
      waits: answer.waits.map(waitWords),
    };
  },
});
