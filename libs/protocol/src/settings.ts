import { z } from 'zod';
import { perHarness } from './harnesses.js';
import { harnessSchema, nameSchema } from './primitives.js';

export const hireDefaultsSchema = z.strictObject({
  harness: harnessSchema.optional(),
  model: nameSchema.optional(),
  account: nameSchema.optional(),
});
export type HireDefaults = z.infer<typeof hireDefaultsSchema>;

export const usageSettingsSchema = z.strictObject({
  runOutWarningHours: z.number().min(0).max(1000),
  /** No run-out warning until this much of the window is used. */
  minimumPercentUsed: z.number().min(0).max(100),
});
export type UsageSettings = z.infer<typeof usageSettingsSchema>;

const weightsSchema = z.record(nameSchema, z.number().min(0.001).max(1000));
const daysSchema = z.number().int().min(1).max(3650);

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

export const settingsSchema = z.strictObject({
  usage: usageSettingsSchema,
  /** With `rhythm` off, forecasts never follow an account's past weeks. */
  forecast: z.strictObject({ rhythm: z.boolean() }),
  planWeights: z.strictObject(perHarness(() => weightsSchema)),
  fleet: z.strictObject({ preferredHarness: harnessSchema, default: hireDefaultsSchema }),
  roles: z.record(nameSchema, hireDefaultsSchema),
  planner: z.strictObject({ enabled: z.boolean() }),
  rounds: z.strictObject({ everyMinutes: z.number().int().min(1).max(1440) }),
  /** When the daily digest goes to the webhooks that ask for it. Without a zone, in the hub's own. */
  digest: z.strictObject({
    at: z.iso.time({ precision: -1, error: 'must be a time such as 07:30' }),
    timeZone: nameSchema.refine(isTimeZone, 'must be a time zone such as Europe/Oslo').optional(),
  }),
  tasks: z.strictObject({ maxAttempts: z.number().int().min(1).max(20) }),
  retention: z.strictObject({ historyDays: daysSchema, logDays: daysSchema, taskDays: daysSchema }),
});
export type Settings = z.infer<typeof settingsSchema>;

type MergePatch<T> = { [Key in keyof T]?: (T[Key] extends object ? MergePatch<T[Key]> : T[Key]) | null };

/** A JSON merge patch (RFC 7396): null removes a role or puts a key back to its default. */
export type SettingsPatch = MergePatch<Settings>;
export const settingsPatchSchema = z.record(z.string(), z.unknown());
