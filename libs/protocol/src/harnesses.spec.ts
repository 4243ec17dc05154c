import { HARNESSES } from './harnesses.js';
import { hireRequestSchema } from './hires.js';
import { taskRequestSchema } from './task-requests.js';

it.each([
  ['claude', ['pro', 'team', 'max_5x', 'team_premium', 'max_20x']],
  ['codex', ['free', 'go', 'plus', 'prolite', 'pro', 'promax']],
  ['codex', ['team', 'self_serve_business_prolite']],
] as const)('weighs no %s plan less than a smaller one: %j', (harness, plans) => {
  const weights = plans.map((plan) => HARNESSES[harness].planWeights[plan]!);

  expect(weights).not.toContain(undefined);
  expect(weights).toEqual(weights.toSorted((one, other) => one - other));
});

it('refuses a model or a program that a CLI would take for an option', () => {
  const model = ' --dangerously-skip-permissions';
  const refused = [
    taskRequestSchema.safeParse({ cwd: '/work', prompt: 'Fix it', model }),
    taskRequestSchema.safeParse({ cwd: '/work', command: ['-a', 'name', 'sh'] }),
    hireRequestSchema.safeParse({ model }),
  ];

  expect(refused.map(({ error }) => error?.issues[0]?.path)).toEqual([['model'], ['command'], ['model']]);
});
