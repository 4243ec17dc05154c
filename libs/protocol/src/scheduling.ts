import { z } from 'zod';
import { jsonBytes, LIMITS } from './limits.js';
import { idSchema, instantSchema, pathSchema, sentenceSchema } from './primitives.js';

export const weightSchema = z.enum(['light', 'medium', 'heavy']);
export type Weight = z.infer<typeof weightSchema>;

export const resourceSchema = z.enum(['cpu', 'memory', 'disk', 'network', 'model']);
export type Resource = z.infer<typeof resourceSchema>;

export const estimateSchema = z.object({
  weight: weightSchema,
  uses: z.array(resourceSchema).max(resourceSchema.options.length),
  minutes: z.number().positive().max(1440),
  /** The files it changes. */
  touches: z.array(pathSchema).max(LIMITS.touchesPerTask),
  by: z.enum(['rules', 'planner', 'caller']),
});
export type Estimate = z.infer<typeof estimateSchema>;

export const touchesSchema = estimateSchema.shape.touches.refine(
  (paths) => jsonBytes(paths) <= LIMITS.touchesBytes,
  `must be at most ${LIMITS.touchesBytes} bytes in all`,
);

export const declaredEstimateSchema = z
  .strictObject(estimateSchema.pick({ weight: true, uses: true, minutes: true }).shape)
  .partial();
export type DeclaredEstimate = z.infer<typeof declaredEstimateSchema>;

/** In the order of the line. Spare work runs only on quota that would otherwise expire. */
export const prioritySchema = z.enum(['high', 'normal', 'spare']);
export type Priority = z.infer<typeof prioritySchema>;

/** The first eight come from a machine's scheduler. The hub gives the rest, and also `room` and `after`. */
export const waitingReasonSchema = z.enum([
  'room',
  'memory',
  'cpu',
  'after',
  'conflict',
  'provider',
  'provider-busy',
  'recovering',
  'quota',
  'machine',
  'time',
  'spare',
]);
export type WaitingReason = z.infer<typeof waitingReasonSchema>;

export const waitingSchema = z.object({
  reason: waitingReasonSchema,
  words: sentenceSchema,
  /** The ids of the tasks it waits on. */
  on: z.array(idSchema).max(LIMITS.unfinishedTasksPerMachine).optional(),
  retryAt: instantSchema.optional(),
  expectedAt: instantSchema.optional(),
  canStartNow: z.boolean(),
});
export type Waiting = z.infer<typeof waitingSchema>;

const countSchema = z.number().int().min(0);

export const capacitySchema = z.object({
  atOnce: countSchema,
  working: countSchema,
  waiting: countSchema,
  /** What holds the rest back: "4 at once on this computer right now". */
  words: sentenceSchema.optional(),
});
export type Capacity = z.infer<typeof capacitySchema>;

export const machineCapacitySchema = capacitySchema.extend({ machine: z.string() });
export type MachineCapacity = z.infer<typeof machineCapacitySchema>;

export const costSchema = z.object({ processors: z.number().min(0), memoryMiB: z.number().min(0) });
export type Cost = z.infer<typeof costSchema>;

export const roomReasonSchema = z.enum(['stopping', 'recovering', 'not-measured', 'memory', 'cpu', 'easing']);
export type RoomReason = z.infer<typeof roomReasonSchema>;
