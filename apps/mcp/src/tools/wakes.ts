import { z } from 'zod';
import { defineTool, LONGEST_WAIT_SECONDS, LOOKS } from '../tool.js';

/** Every answer carries the unread wakes, so all that is left to do here is to wait for one. */
export const wakes = defineTool({
  name: 'wakes',
  title: 'Wakes',
  description: 'Your unread wakes: accounts that are running out, and tasks that ended or were handed on.',
  annotations: LOOKS,
  input: z.strictObject({
    seconds: z.number().min(0).max(LONGEST_WAIT_SECONDS).default(0).describe('How long to wait for one'),
  }),
  output: z.object({ unread: z.number().int() }),
  async answer({ seconds }, { hub, id }, cancelled) {
    if (id === null) return { unread: 0 };
    const unread = await hub.wakes(id, { unread: true, waitSeconds: seconds }, cancelled);
    return { unread: unread.wakes.length };
  },
});
