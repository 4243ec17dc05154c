import { z } from 'zod';
import { LIMITS } from './limits.js';
import { instantSchema, nameSchema } from './primitives.js';
import { waitingSchema } from './scheduling.js';
import { batchPartSchema } from './task-requests.js';

/** `after` may hold the indexes of earlier items. Without a `key`, an item is known by what it asks, and where. */
export const backlogItemSchema = batchPartSchema.safeExtend({ key: nameSchema.optional() });
export type BacklogItem = z.infer<typeof backlogItemSchema>;

export const backlogRequestSchema = z
  .strictObject({ name: nameSchema, items: z.array(backlogItemSchema).min(1).max(LIMITS.backlogItems) })
  .superRefine(({ items }, context) => {
    items.forEach((item, index) => {
      if (item.after?.some((earlier) => typeof earlier === 'number' && earlier >= index)) {
        context.addIssue({ code: 'custom', path: ['items', index, 'after'], message: 'may name only earlier items' });
      }
    });
  });
export type BacklogRequest = z.infer<typeof backlogRequestSchema>;

const answeredItemSchema = z.object({
  title: z.string(),
  /** False when the backlog already has it, or an earlier item is the same. */
  isNew: z.boolean(),
});

/** One entry for each item, in order. `taskId` is null where the task is another lead's. */
export const backlogSchema = z.object({
  name: z.string(),
  added: z.number().int(),
  /** Why some will have a narrower permission than they asked for. */
  narrowed: z.array(z.string()),
  items: z.array(answeredItemSchema.extend({ taskId: z.string().nullable() })),
});
export type Backlog = z.infer<typeof backlogSchema>;

/** Without `until`, twelve hours from now, or a week for spare work. */
export const backlogPlanRequestSchema = backlogRequestSchema.safeExtend({ until: instantSchema.optional() });
export type BacklogPlanRequest = z.infer<typeof backlogPlanRequestSchema>;

export const plannedItemSchema = answeredItemSchema.extend({
  /** Null for an item that is not new, or would not start by `until`. */
  start: z
    .object({ at: instantSchema, endsAt: instantSchema, machine: z.string(), account: z.string().nullable() })
    .nullable(),
  /** What it would still wait for at `until`. */
  waiting: waitingSchema.nullable(),
});
export type PlannedItem = z.infer<typeof plannedItemSchema>;

/** What should start when and on what, if each task takes as long as its estimate and nothing else changes. */
export const backlogPlanSchema = z.object({
  name: z.string(),
  until: instantSchema,
  /** Every new item should have ended by `until`. */
  fits: z.boolean(),
  items: z.array(plannedItemSchema),
});
export type BacklogPlan = z.infer<typeof backlogPlanSchema>;
