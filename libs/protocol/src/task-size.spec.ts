import { jsonBytes, LIMITS } from './limits.js';
import { taskRequestSchema } from './task-requests.js';

it('refuses touches past their size in all, however few characters they are', () => {
  const touching = (count: number) => ({ cwd: '/', command: ['true'], touches: Array(count).fill('東'.repeat(4000)) });
  expect(jsonBytes(taskRequestSchema.parse(touching(10)))).toBeLessThan(LIMITS.touchesBytes);
  expect(taskRequestSchema.safeParse(touching(11)).error?.issues).toMatchObject([
    { path: ['touches'], message: `must be at most ${LIMITS.touchesBytes} bytes in all` },
  ]);
});
