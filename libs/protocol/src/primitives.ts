import { z } from 'zod';
import { HARNESS_NAMES } from './harnesses.js';
import { LAST_INSTANT_MS, LIMITS } from './limits.js';

/** PostgreSQL stores neither NUL nor half a surrogate pair, so both are refused at the door. */
export function textSchema(maxCharacters: number): z.ZodString {
  return z
    .string()
    .max(maxCharacters)
    .refine((text) => !/[\0\p{Surrogate}]/u.test(text), 'must be text, without NUL characters');
}

export const idSchema = textSchema(LIMITS.nameCharacters).min(1);
export const nameSchema = textSchema(LIMITS.nameCharacters).trim().min(1);
/** It becomes an argument of a CLI, where a leading dash would make it an option. */
export const modelSchema = nameSchema.regex(/^(?!-)/, 'must not start with a dash');
export const sentenceSchema = textSchema(LIMITS.sentenceCharacters);
export const pathSchema = textSchema(LIMITS.pathCharacters).min(1);
export const absolutePathSchema = pathSchema.startsWith('/', 'must be an absolute path');
export const instantSchema = z.iso.datetime({ offset: true, abort: true }).refine((instant) => {
  const ms = Date.parse(instant);
  return ms >= 0 && ms <= LAST_INSTANT_MS;
}, 'must be from the year 1970 to 9998');

export const harnessSchema = z.enum(HARNESS_NAMES);

/** From narrowest to widest: look only, change the working folder, anything. */
export const permissionSchema = z.enum(['read-only', 'edit', 'full']);
export type Permission = z.infer<typeof permissionSchema>;

export const pageQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(LIMITS.pageSize).default(LIMITS.pageSize),
  cursor: idSchema.optional(),
});
export type PageQuery = z.infer<typeof pageQuerySchema>;

/** Spread into a list answer. Pass it back as `cursor` for the next page; null on the last. */
export const pageShape = { nextCursor: z.string().nullable() };
