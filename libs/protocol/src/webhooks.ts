import { z } from 'zod';
import { wakeKindSchema } from './leads.js';
import { instantSchema, pageShape, textSchema } from './primitives.js';

export const webhookFormatSchema = z.enum(['json', 'slack', 'ntfy']);
export type WebhookFormat = z.infer<typeof webhookFormatSchema>;

export const webhookRequestSchema = z.strictObject({
  url: z.url({ protocol: /^https?$/ }).pipe(textSchema(2000)),
  format: webhookFormatSchema.optional(),
  /** The kinds of wake to send. By default, those about accounts and machines. */
  kinds: z.array(wakeKindSchema).min(1).max(wakeKindSchema.options.length).optional(),
});
export type WebhookRequest = z.infer<typeof webhookRequestSchema>;

export const webhookSchema = z.object({
  id: z.string(),
  url: z.string(),
  format: webhookFormatSchema,
  kinds: z.array(wakeKindSchema),
  createdAt: instantSchema,
  lastDeliveredAt: instantSchema.nullable(),
  lastError: z.string().nullable(),
});
export type Webhook = z.infer<typeof webhookSchema>;

/** The only time the signing secret is shown. */
export const issuedWebhookSchema = webhookSchema.extend({ secret: z.string() });
export type IssuedWebhook = z.infer<typeof issuedWebhookSchema>;

export const webhookListSchema = z.object({ webhooks: z.array(webhookSchema), ...pageShape });
export type WebhookList = z.infer<typeof webhookListSchema>;
