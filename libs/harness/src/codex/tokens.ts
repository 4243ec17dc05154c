import type { TokenUse } from '@leeway/protocol';
import { z } from 'zod';
import { tokenCountSchema } from '../run-record.js';

/** A whole thread's, over all its turns. Codex counts cached input as input too. */
export const tokensSchema = z
  .object({ input_tokens: tokenCountSchema, cached_input_tokens: tokenCountSchema, output_tokens: tokenCountSchema })
  .transform(({ input_tokens, cached_input_tokens: cachedInput, output_tokens: output }): TokenUse => ({
    input: Math.max(0, input_tokens - cachedInput),
    cachedInput,
    output,
  }));
