import { z } from 'zod';
import { idSchema, instantSchema, nameSchema, pageShape } from './primitives.js';

export const tokenKindSchema = z.enum(['owner', 'lead', 'reader', 'machine']);
export type TokenKind = z.infer<typeof tokenKindSchema>;

export const tokenSchema = z.object({
  id: z.string(),
  kind: tokenKindSchema,
  name: z.string(),
  createdAt: instantSchema,
  expiresAt: instantSchema.nullable(),
});
export type Token = z.infer<typeof tokenSchema>;

export const tokenListSchema = z.object({ tokens: z.array(tokenSchema), ...pageShape });
export type TokenList = z.infer<typeof tokenListSchema>;

/** Lead and machine tokens come with their lead or machine. */
export const tokenRequestSchema = z.strictObject({ kind: z.enum(['owner', 'reader']), name: nameSchema });
export type TokenRequest = z.infer<typeof tokenRequestSchema>;

/** The only time the secret is shown. */
export const issuedTokenSchema = tokenSchema.extend({ token: z.string() });
export type IssuedToken = z.infer<typeof issuedTokenSchema>;

/** A single-use key, which links a machine or signs a browser in. */
export const keySchema = z.object({ key: z.string(), expiresAt: instantSchema });
export type Key = z.infer<typeof keySchema>;

export const joinKeySchema = keySchema.extend({
  /** Where another machine reaches this hub. */
  url: z.string(),
  /** True while the hub listens on loopback only, so that no other machine can reach it. */
  loopbackOnly: z.boolean(),
});
export type JoinKey = z.infer<typeof joinKeySchema>;

export const signInRequestSchema = z.strictObject({ key: idSchema });
export type SignInRequest = z.infer<typeof signInRequestSchema>;

export const whoAmISchema = z.object({
  tokenId: z.string(),
  kind: tokenKindSchema,
  name: z.string(),
  leadId: z.string().nullable(),
  hub: z.object({ version: z.string(), now: instantSchema, simulated: z.boolean() }),
});
export type WhoAmI = z.infer<typeof whoAmISchema>;
