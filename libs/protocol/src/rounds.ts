import { z } from 'zod';
import { recommendationSchema } from './accounts.js';
import { concernSchema } from './conditions.js';
import { leadSchema } from './leads.js';
import { harnessSchema, instantSchema } from './primitives.js';
import { waitingSchema } from './scheduling.js';
import { taskSchema } from './tasks.js';
import { harnessAheadSchema } from './week-ahead.js';

export const riskSchema = z.object({
  accountId: z.string(),
  account: z.string(),
  accountName: z.string().optional(),
  harness: harnessSchema,
  windowId: z.string(),
  kind: z.enum(['run-out', 'ran-out']),
  runsOutAt: instantSchema.nullable(),
  resetsAt: instantSchema.nullable(),
  words: z.string(),
});
export type Risk = z.infer<typeof riskSchema>;

export const roundTaskSchema = taskSchema.pick({
  id: true,
  title: true,
  status: true,
  condition: true,
  machine: true,
  reason: true,
});
export type RoundTask = z.infer<typeof roundTaskSchema>;

/** The fleet at a glance. Each list of tasks is cut short; `totals` counts them all. */
export const roundSchema = z.object({
  id: z.string(),
  ranAt: instantSchema,
  /** When the round before it ran. */
  since: instantSchema.nullable(),
  leads: z.array(leadSchema),
  /** What the owner should act on, most urgent first. */
  attention: z.array(concernSchema),
  atRisk: z.array(riskSchema),
  /** Whether each harness's accounts will last as a whole. */
  harnesses: z.array(harnessAheadSchema),
  recommendations: z.array(recommendationSchema),
  waiting: z.array(roundTaskSchema.extend({ waiting: waitingSchema.nullable() })),
  finished: z.array(roundTaskSchema),
  /** With those that were lost. */
  failed: z.array(roundTaskSchema),
  stopped: z.array(roundTaskSchema),
  skipped: z.array(roundTaskSchema),
  handedOn: z.array(roundTaskSchema),
  totals: z.object({
    running: z.number().int(),
    /** How many of those were last heard to run on a machine that is no longer connected. */
    unheard: z.number().int(),
    waiting: z.number().int(),
    finished: z.number().int(),
    failed: z.number().int(),
    stopped: z.number().int(),
    skipped: z.number().int(),
    handedOn: z.number().int(),
  }),
});
export type Round = z.infer<typeof roundSchema>;

export const roundPreviewQuerySchema = z.object({ since: instantSchema.optional() });
export type RoundPreviewQuery = z.infer<typeof roundPreviewQuerySchema>;
