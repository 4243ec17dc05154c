import { z } from 'zod';
import type { Assignment } from './assignment.js';
import { LIMITS } from './limits.js';
import { outcomeSchema } from './outcomes.js';
import { idSchema, instantSchema, pathSchema, textSchema } from './primitives.js';
import { costSchema, estimateSchema, waitingSchema } from './scheduling.js';

export const ordersRequestSchema = z.object({
  /** Every attempt in the journal whose end the hub has not acknowledged. */
  known: z.array(idSchema).max(5 * LIMITS.unfinishedTasksPerMachine),
});
export type OrdersRequest = z.infer<typeof ordersRequestSchema>;

/** The difference between what the hub wants and what the machine has. */
export interface Orders {
  /** In line order, with a batch's parts kept together where they fit one message. */
  assignments: Assignment[];
  /** More assignments wait: ask again. */
  more: boolean;
  /** End these, started or not. One the machine never had is reported as stopped. */
  stop: string[];
  /** Give these back unless they have started. One the machine never had is reported as withdrawn. */
  withdraw: string[];
  /** Tasks with unfinished children, which give up their place while they wait. */
  parents: string[];
  plannerEnabled: boolean;
  /** The hub was restored, and orders nothing until it has had `attempts.recount`. It believes these to be open. */
  restored?: { backupAgeMs: number; attemptIds: string[] };
}

const attemptProgress = { attemptId: idSchema, estimate: estimateSchema.optional() };
const attemptRun = { ...attemptProgress, folder: pathSchema.optional(), peak: costSchema.optional() };

/** An attempt's whole current state, so that sending it twice or skipping one is harmless. */
export const attemptStateSchema = z.discriminatedUnion('state', [
  z.object({
    ...attemptProgress,
    state: z.literal('queued'),
    waiting: waitingSchema.nullable(),
    /** The machine's disk refused it, so a restarted agent must be offered it again. */
    unstored: z.boolean().optional(),
  }),
  z.object({
    ...attemptRun,
    state: z.literal('running'),
    startedAt: instantSchema,
    /** It uses far more than it was admitted for. */
    swollen: z.boolean().optional(),
    /** When its harness last printed anything, once that is an hour ago. */
    silentSince: instantSchema.optional(),
  }),
  z.object({
    ...attemptRun,
    state: z.literal('ended'),
    startedAt: instantSchema.nullable(),
    endedAt: instantSchema,
    outcome: outcomeSchema,
  }),
]);
export type AttemptState = z.infer<typeof attemptStateSchema>;

/** Times are on the machine's clock; the hub corrects them by `sentAt`. */
export const attemptUpdatesSchema = z.object({
  sentAt: instantSchema,
  attempts: z.array(attemptStateSchema).max(LIMITS.pageSize),
});
export type AttemptUpdates = z.infer<typeof attemptUpdatesSchema>;

/** Readable log text. `offset` counts the UTF-8 bytes of this attempt's text that come before it. */
export const logAppendSchema = z.object({
  attemptId: idSchema,
  offset: z.number().int().min(0),
  text: textSchema(LIMITS.logSliceBytes),
});
export type LogAppend = z.infer<typeof logAppendSchema>;
