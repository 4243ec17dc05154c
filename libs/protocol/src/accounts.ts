import { z } from 'zod';
import { accountConditionSchema } from './conditions.js';
import { LIMITS } from './limits.js';
import { absolutePathSchema, harnessSchema, instantSchema, nameSchema, sentenceSchema } from './primitives.js';
import { readingSchema, usageWindowSchema } from './readings.js';
import { usageSettingsSchema } from './settings.js';

export const accountPolicySchema = z.strictObject({
  /** The share of every all-model window that hires leave for the owner. */
  keepBackPercent: z.number().min(0).max(100),
  /** When not empty, the account serves only work inside these folders. */
  folders: z.array(absolutePathSchema).max(LIMITS.foldersPerMachine),
  /** Work inside `folders` may use only accounts that are fenced to them. */
  exclusive: z.boolean(),
  allowOverage: z.boolean(),
});
export type AccountPolicy = z.infer<typeof accountPolicySchema>;

export const accountPolicyPatchSchema = accountPolicySchema.partial();
export type AccountPolicyPatch = z.infer<typeof accountPolicyPatchSchema>;

export const accountPatchSchema = z.strictObject({
  name: nameSchema
    .max(LIMITS.accountNameCharacters)
    .regex(/^[^\p{Cc}\p{Bidi_Control}]*$/u, 'must be one line of text')
    .regex(/[^.]/, 'must be more than dots'),
});
export type AccountPatch = z.infer<typeof accountPatchSchema>;

export const holdRequestSchema = z.strictObject({ reason: sentenceSchema.optional() });
export type HoldRequest = z.infer<typeof holdRequestSchema>;

export const accountWindowSchema = usageWindowSchema.extend({
  /** `assumed`: its reset has passed with no newer reading, so it counts as fresh. */
  state: z.enum(['measured', 'assumed', 'not-started', 'unknown']),
  /** Quota that live seats are expected to use and no reading shows yet. */
  bookedPercent: z.number(),
});
export type AccountWindow = z.infer<typeof accountWindowSchema>;

export const windowPaceSchema = z.object({
  /** The share of the window that has run: what an even pace would have used by now. */
  evenPercent: z.number(),
  /** The window's own average. Null while it is too early to tell. */
  percentPerDay: z.number().nullable(),
  /** Set only when that pace empties the window before its reset. */
  runsOutAt: instantSchema.nullable(),
});

const accountUsageSchema = readingSchema.extend({
  ageSeconds: z.number(),
  stale: z.boolean(),
  windows: z.array(accountWindowSchema),
});

export const benchSchema = z.object({ model: z.string().nullable(), until: instantSchema });
export type AccountBench = z.infer<typeof benchSchema>;

/** What an account's pace means, with its bookings counted. `headlineWords` says it. */
export const headlineSchema = z.discriminatedUnion('kind', [
  /** `at` is when it can work again, if that is known. */
  z.object({ kind: z.literal('used-up'), at: instantSchema.nullable() }),
  z.object({ kind: z.literal('runs-out'), at: instantSchema }),
  /** About `percent` of its longest window will be unused when that resets, `at`. */
  z.object({ kind: z.literal('expires'), percent: z.number(), at: instantSchema }),
  z.object({ kind: z.literal('on-pace') }),
  /** `percent` of its longest window is left, and too little of that has run to give a pace. */
  z.object({ kind: z.literal('too-early'), percent: z.number() }),
  z.object({ kind: z.literal('unknown') }),
]);
export type Headline = z.infer<typeof headlineSchema>;

export const accountSchema = z.object({
  id: z.string(),
  harness: harnessSchema,
  /** What a person calls it. Unique in the fleet. */
  name: z.string(),
  /** The label of one of its profiles, which other accounts may share. */
  label: z.string(),
  email: z.string().nullable(),
  plan: z.string().nullable(),
  machines: z.array(z.string()),
  usable: z.boolean(),
  /** Why it is not usable, or why its usage could not be read. */
  trouble: z.string().nullish(),
  held: z.boolean(),
  holdReason: z.string().nullable(),
  policy: accountPolicySchema,
  /** Limits that a task ran into, on the whole account or on one model. */
  benches: z.array(benchSchema),
  seats: z.number().int(),
  /** One minus the fullest all-model window, from 0 to 1. Null if unknown. */
  headroom: z.number().nullable(),
  usage: accountUsageSchema.nullable(),
  planWeight: z.number(),
  eligible: z.boolean(),
  condition: accountConditionSchema,
  /** A plain hire of its harness would get it. That need not be rank 1. */
  nextHire: z.boolean(),
  /** Per harness, from 1. */
  rank: z.number().int().nullable(),
  sparePerDay: z.number().nullable(),
  /** What `rank` follows. Equal to `sparePerDay` while nothing is booked. */
  spareAfterBookings: z.number().nullable(),
  runsOutAt: instantSchema.nullable(),
  headline: headlineSchema,
  reason: z.string(),
});
export type Account = z.infer<typeof accountSchema>;

/** Where the next hire of one harness should go. With no eligible account, `reason` says why. */
export const recommendationSchema = z.object({
  harness: harnessSchema,
  /** Its label. */
  account: z.string().nullable(),
  accountName: z.string().nullish(),
  accountId: z.string().nullable(),
  reason: z.string(),
});
export type Recommendation = z.infer<typeof recommendationSchema>;

export const accountsQuerySchema = z.object({ machine: nameSchema.optional() });
export type AccountsQuery = z.infer<typeof accountsQuerySchema>;

export const usageQuerySchema = accountsQuerySchema.extend({
  /** Recommends for work on this model, whose own window may be used up while the account is not. */
  model: nameSchema.optional(),
});
export type UsageQuery = z.infer<typeof usageQuerySchema>;

export const refreshedSchema = z.object({
  /** The accounts that were not read again. */
  skipped: z.array(z.object({ id: z.string(), name: z.string(), reason: z.string() })),
});
export type Refreshed = z.infer<typeof refreshedSchema>;

export const workerAccountsSchema = z.object({
  observedAt: instantSchema,
  accounts: z.array(accountSchema),
  /** One for each harness that has an account, the one a hire naming no harness would take first. */
  recommendations: z.array(recommendationSchema),
});
export type WorkerAccounts = z.infer<typeof workerAccountsSchema>;

export const pacedWindowSchema = accountWindowSchema.extend({ pace: windowPaceSchema });
export type PacedWindow = z.infer<typeof pacedWindowSchema>;

export const pacedAccountSchema = accountSchema.extend({
  usage: accountUsageSchema.extend({ windows: z.array(pacedWindowSchema) }).nullable(),
});
export type PacedAccount = z.infer<typeof pacedAccountSchema>;

export const usageSchema = workerAccountsSchema.extend({
  accounts: z.array(pacedAccountSchema),
  settings: usageSettingsSchema,
});
export type Usage = z.infer<typeof usageSchema>;
