import { z } from 'zod';
import { accountSchema, headlineWords, nameSchema, recommendationSchema } from '@leeway/protocol';
import { defineTool, LOOKS } from '../tool.js';

const rankedAccountSchema = accountSchema.pick({
  id: true,
  harness: true,
  name: true,
  label: true,
  machines: true,
  eligible: true,
  condition: true,
  rank: true,
  sparePerDay: true,
  runsOutAt: true,
  reason: true,
});

export const workerAccounts = defineTool({
  name: 'worker_accounts',
  title: 'Worker accounts',
  description: 'Every account, ranked by spare capacity with the reason, and where the next hires should go.',
  annotations: LOOKS,
  input: z.strictObject({ machine: nameSchema.optional().describe("Only this machine's accounts") }),
  output: z.object({
    recommendations: z.array(recommendationSchema),
    accounts: z.array(rankedAccountSchema.extend({ headline: z.string() })),
  }),
  async answer(query, { hub }) {
    const { recommendations, accounts } = await hub.workerAccounts(query);
    const worded = accounts.map((account) => ({ ...account, headline: headlineWords(account.headline, Date.now()) }));
    return { recommendations, accounts: worded };
  },
});
