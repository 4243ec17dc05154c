import { z } from 'zod';
import {
  accountNameOf,
  concernSchema,
  recommendationSchema,
  type Round,
  roundSchema,
  type RoundTask,
} from '@leeway/protocol';
import { waitingLine } from '@leeway/protocol/waiting-line';
import { defineTool, LOOKS } from '../tool.js';

const MOST_LINES = 10;
const linesSchema = z.array(z.object({ id: z.string(), title: z.string(), reason: z.string().nullable() }));

export const fleetRound = defineTool({
  name: 'fleet_round',
  title: 'Fleet round',
  description:
    "The fleet at a glance: what needs attention, accounts at risk, whether each harness will last, where the next hires should go, each lead's seats, what waits and why, " +
    'and what has finished, failed, been stopped or been skipped since the last round.',
  annotations: LOOKS,
  input: z.strictObject({}),
  output: z.object({
    attention: z.array(concernSchema.pick({ subject: true, trouble: true, words: true })),
    atRisk: z.array(z.object({ account: z.string(), accountName: z.string().optional(), words: z.string() })),
    harnesses: roundSchema.shape.harnesses.optional(),
    recommendations: z.array(recommendationSchema),
    leads: z.array(z.object({ name: z.string(), seats: z.array(z.string()) })),
    totals: roundSchema.shape.totals.partial({ unheard: true, stopped: true, skipped: true }),
    waiting: linesSchema,
    finished: linesSchema,
    failed: linesSchema,
    stopped: linesSchema,
    skipped: linesSchema,
  }),
  async answer(_, { hub }) {
    const round = await hub.previewRound();
    // A 0.1.0 hub has neither.
    const { stopped = [], skipped = [] } = round as Partial<Round>;
    const first = (tasks: RoundTask[]): RoundTask[] => tasks.slice(0, MOST_LINES);
    const waiting = round.waiting.map((task) => ({
      ...task,
      reason: task.waiting && waitingLine(task.waiting, Date.now()),
    }));
    const leads = round.leads
      .filter(({ seats }) => seats.length > 0)
      .map(({ name, seats }) => ({ name, seats: seats.map(({ accountChoice }) => accountNameOf(accountChoice)) }));
    return {
      ...round,
      leads,
      waiting: first(waiting),
      finished: first(round.finished),
      failed: first(round.failed),
      stopped: first(stopped),
      skipped: first(skipped),
    };
  },
});
