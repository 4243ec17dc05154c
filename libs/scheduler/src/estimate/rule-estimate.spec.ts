import { estimateSchema } from '@leeway/protocol';
import fc from 'fast-check';
import { allTouches, estimateTask, ruleEstimate } from './rule-estimate.js';

const summary = ({ weight, uses, touches }: ReturnType<typeof ruleEstimate>) => [
  weight,
  uses.join(' '),
  touches.join(' '),
];

it.each([
  ['Read the README and summarise it', 'light', 'model', ''],
  ['Look up the current Node release on the web', 'light', 'network', ''],
  ['Explain how the build works', 'light', 'model', ''],
  ['Fix the login bug in src/auth.ts', 'medium', 'model', 'src/auth.ts'],
  ['Rename the target in Makefile and main.c', 'medium', 'model', 'Makefile main.c'],
  ['Update api.ts to match what README.md says', 'medium', 'model', 'api.ts'],
  ['Fix auth.ts and run the tests', 'heavy', 'cpu', 'auth.ts'],
  ['Build the Docker image', 'heavy', 'cpu memory', ''],
  ['Download the dataset and index it', 'heavy', 'network disk memory', ''],

  ['Fix the build script', 'medium', 'model', ''],
  ['Build a settings page in app/settings.tsx', 'medium', 'model', 'app/settings.tsx'],
  ['Why do the tests in db.spec.ts take so long?', 'light', 'model', ''],
  ['Explain how to build and test the project', 'light', 'model', ''],
  ['Fix `parse()` in "lexer.rs:42", but don\'t touch Cargo.toml or run the tests.', 'medium', 'model', 'lexer.rs'],
  ['Do not edit a.ts, b.ts or c.ts', 'medium', 'model', ''],
  ['In lib/cart.py, replace user.name with the id', 'medium', 'model', 'lib/cart.py'],
  ['auth.ts is broken. Please fix it.', 'medium', 'model', 'auth.ts'],
  ['Read spec.md. Implement the parser.', 'medium', 'model', ''],
  ['Read spec.md and write notes/résumé.md', 'medium', 'model', 'notes/résumé.md'],
  ['Tidy src/ and .gitignore, e.g. for Node.js and/or example.com', 'medium', 'model', 'src/ .gitignore'],
  ['Update these:\n- a.ts\n- b.ts', 'medium', 'model', 'a.ts b.ts'],
  ['Steps:\r\n1. Update the README\r\n2) Run `cargo clippy`', 'heavy', 'cpu', 'README.md'],
  ['Make the test suite pass', 'heavy', 'cpu', ''],
  ['Fix the race and build errors in pool.go', 'medium', 'model', 'pool.go'],
  ['Summarise this log:\n```\nbuild the image\nupdate a.ts\n```', 'light', 'model', ''],
  ['Install the dependencies', 'medium', 'network disk', ''],
  ['Your task is to implement rate limiting in src/limit.ts', 'medium', 'model', 'src/limit.ts'],
  ["I'd like you to refactor lib/db.py to use a pool", 'medium', 'model', 'lib/db.py'],
  ['Fix a.ts. Take care not to edit b.ts', 'medium', 'model', 'a.ts'],
  ['Enable strict mode in tsconfig.json', 'medium', 'model', 'tsconfig.json'],
  ['Implement step 2 of PLAN.md in src/cart.ts', 'medium', 'model', 'src/cart.ts'],
  [
    'Fix app/(shop)/[id]/page.tsx and [the guard](src/auth.ts).',
    'medium',
    'model',
    'app/(shop)/[id]/page.tsx src/auth.ts',
  ],
  ['Profile page: add an avatar in app/profile.tsx', 'medium', 'model', 'app/profile.tsx'],
  ['Add unit tests for date.ts and make sure they pass', 'heavy', 'cpu', 'date.ts'],
  ['Fix the failing tests in cart.spec.ts', 'heavy', 'cpu', 'cart.spec.ts'],
  ['Upgrade React; `npm test` must pass', 'heavy', 'cpu', ''],
  ['Use cargo test to check your work', 'heavy', 'cpu', ''],
  ['Explain the difference between jest and vitest', 'light', 'model', ''],
  ['Lint the project', 'heavy', 'cpu', ''],
  ['Test whether the API is reachable', 'medium', 'model', ''],
  ['Find out why the nightly job is slow', 'medium', 'model', ''],
  ['ログインを直して', 'medium', 'model', ''],
])('%j is %s, uses %j and changes %j', (prompt, ...expected) => {
  expect(summary(ruleEstimate({ prompt }))).toEqual(expected);
});

it.each([
  [['cargo', 'build', '--release'], 'heavy', 'cpu'],
  [['sh', '-c', 'echo hi'], 'light', ''],
  [['/bin/bash', '-lc', 'cd web && CI=1 npm run test:unit 2>&1 | tee log'], 'heavy', 'cpu'],
  [['sh', '-c', 'for i in 1 2; do echo "make; it"; sleep 1; done'], 'light', ''],
  [['timeout', '60', 'python3', '-m', 'pytest'], 'heavy', 'cpu'],
  [['docker', 'build', '.'], 'heavy', 'cpu memory'],
  [['npm', 'ci'], 'medium', 'network disk'],
  [['make', '--version'], 'light', ''],
  [['grep', '-c', 'make', 'notes'], 'light', ''],
  [['bundle', 'exec', 'rspec'], 'heavy', 'cpu'],
  [['uv', 'run', 'pytest'], 'heavy', 'cpu'],
  [['npm', 'install', 'eslint'], 'medium', 'network disk'],
  [['npx', 'vite', 'build'], 'heavy', 'cpu'],
  [['node', '--test'], 'heavy', 'cpu'],
  [['sh', '-c', '"$HOME/build.sh"'], 'medium', ''],
  [['./migrate'], 'medium', ''],
])('the command %j is %s and uses %j', (command, weight, uses) => {
  expect(summary(ruleEstimate({ command }))).toEqual([weight, uses, '']);
});

it('gives each weight its minutes, and reads a title that adds something', () => {
  expect(['Read it', 'Fix it', 'Build it'].map((prompt) => ruleEstimate({ prompt }).minutes)).toEqual([1.5, 4, 10]);
  expect(ruleEstimate({ title: 'Fix a.ts', prompt: 'It crashes on empty input' }).touches).toEqual(['a.ts']);
  expect(ruleEstimate({ title: 'Fix src/…', prompt: 'Fix src/a.ts' }).touches).toEqual(['src/a.ts']);
});

it('takes what the caller declares, and adds declared files to those it finds', () => {
  expect(estimateTask({ prompt: 'Fix a.ts', estimate: { weight: 'heavy' }, touches: ['docs/', 'a.ts'] })).toEqual({
    weight: 'heavy',
    uses: ['model'],
    minutes: 10,
    touches: ['docs/', 'a.ts'],
    by: 'caller',
  });
  expect(estimateTask({ command: ['make'], estimate: { weight: 'light', uses: [], minutes: 2 } })).toMatchObject({
    weight: 'light',
    uses: [],
    minutes: 2,
  });
  expect(estimateTask({ prompt: 'Fix a.ts', estimate: {} }).by).toBe('rules');
});

it('gives a valid estimate for any words, and for more files than fit', () => {
  const words = fc.array(
    fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('fix', 'run', 'and', 'sh', '-c', 'a.ts', '/', '\n')),
  );
  fc.assert(
    fc.property(words, (command) => {
      const prompt = command.join(' ').replaceAll('\0', '');
      for (const task of [{ prompt }, { command }])
        expect(estimateSchema.safeParse(ruleEstimate(task)).error).toBeUndefined();
    }),
    { seed: 1 },
  );
  const prompt = `Fix ${Array.from({ length: 500 }, (_, index) => `f${index}.ts`).join(', ')}`;
  expect(ruleEstimate({ prompt }).touches).toHaveLength(100);
});

it('reads only the first 16,000 characters', () => {
  const weightAfter = (padding: number) => ruleEstimate({ prompt: `Read it.${'\n'.repeat(padding)}Build it.` }).weight;
  expect([15_000, 16_000].map(weightAfter)).toEqual(['heavy', 'light']);
});

it('names no more paths than an estimate may carry', () => {
  const long = Array.from({ length: 100 }, (_, index) => `${index}${'x'.repeat(4000)}`);
  expect(allTouches(['x'.repeat(5000), 'a.ts'], long)).toEqual(['a.ts', ...long.slice(0, 32)]);
});
