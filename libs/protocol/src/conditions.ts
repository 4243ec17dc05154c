import { z } from 'zod';

/** How much something should worry its reader. Each client has a colour for each. */
export const toneSchema = z.enum(['neutral', 'accent', 'good', 'warning', 'danger']);
export type Tone = z.infer<typeof toneSchema>;

export const accountStateSchema = z.enum([
  'ready',
  'running-out',
  'unknown',
  'held',
  'unusable',
  'unheard',
  'draining',
  'used-up',
  'kept-back',
  'blocked',
  'benched',
]);

/** Whether an account can take work, and if not, why. Clients show it as it is. */
export const accountConditionSchema = z.object({ state: accountStateSchema, label: z.string(), tone: toneSchema });
export type AccountCondition = z.infer<typeof accountConditionSchema>;

/** Something that the owner should act on. */
export const concernSchema = z.object({
  kind: z.enum(['settings', 'hires', 'account', 'machine']),
  /** `danger`: it has stopped work. `warning`: it may. */
  tone: toneSchema.extract(['danger', 'warning']),
  subject: z.string(),
  /** In a few words. */
  trouble: z.string(),
  words: z.string(),
  accountId: z.string().optional(),
  machine: z.string().optional(),
  role: z.string().optional(),
});
export type Concern = z.infer<typeof concernSchema>;

/** Most urgent first. */
export const attentionSchema = z.object({ attention: z.array(concernSchema) });
export type Attention = z.infer<typeof attentionSchema>;
