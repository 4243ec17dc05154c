import { z } from 'zod';
import { LIMITS } from './limits.js';

/** An artifact is a git bundle or a patch that the hub stores. It is known by the SHA-256 of its bytes. */
export const artifactIdSchema = z.string().regex(/^[0-9a-f]{64}$/, 'must be a SHA-256, in lower-case hex');

const offsetSchema = z.number().int().min(0);

export const artifactChunkSchema = z.strictObject({
  /** The size of the whole artifact. */
  bytes: z.number().int().positive(),
  offset: offsetSchema,
  data: z.base64().max(4 * Math.ceil(LIMITS.artifactChunkBytes / 3)),
});
export type ArtifactChunk = z.infer<typeof artifactChunkSchema>;

/** How much of the artifact the hub holds, which is where to go on from. */
export const artifactReceiptSchema = z.object({ nextOffset: offsetSchema });
export type ArtifactReceipt = z.infer<typeof artifactReceiptSchema>;

export const artifactQuerySchema = z.object({
  offset: z.coerce.number().int().min(0).max(LIMITS.bundleBytes).default(0),
});
export type ArtifactQuery = z.infer<typeof artifactQuerySchema>;
