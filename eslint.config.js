import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.spec.ts', '**/*.fixture.ts', 'test/**'];
const APPS = ['agent', 'cli', 'console', 'hub', 'mcp', 'simulator'];

const otherApps = (own) => ({
  regex: `(^|/)(${APPS.filter((app) => app !== own).join('|')})/src/`,
  message: 'Apps share code through libs. Only the CLI starts another app, through its main.ts.',
});
const HUB_SERVER = {
  regex: '^\\.\\./(\\.\\./)*server/',
  message: 'server/ starts the modules, so none may import it.',
};
const forbidImports = (files, ...patterns) => ({
  files,
  ignores: TESTS,
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default defineConfig(
  { ignores: ['build', 'dist', '**/generated', 'test/fixtures'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.{ts,tsx}'], extends: [typescript.configs.recommended] },
  {
    files: ['{apps,libs,scripts}/**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      // Nest injects by class, so a plain object stands for an abstract one, and for Nest's own options.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] },
  },
  { files: ['apps/console/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },

  ...APPS.filter((app) => app !== 'cli').map((app) => forbidImports([`apps/${app}/**`], otherApps(app))),
  forbidImports(['apps/hub/src/*/**'], otherApps('hub'), HUB_SERVER),
  forbidImports(['apps/hub/**/*.controller.ts'], otherApps('hub'), HUB_SERVER, {
    group: ['@nestjs/common'],
    importNames: ['Post'],
    message: 'Every POST honours Idempotency-Key: use IdempotentPost.',
  }),
  forbidImports(['apps/cli/**'], { ...otherApps('cli'), regex: `${otherApps('cli').regex}(?!main\\.js$)` }),
  forbidImports(['libs/**'], otherApps()),
  forbidImports(['libs/{allocation,scheduler,protocol}/**'], otherApps(), {
    regex: '^(?!\\.|zod$|@leeway/protocol)',
    message: 'A pure library imports no Nest, Prisma or I/O.',
  }),
  {
    files: ['libs/{allocation,scheduler,protocol}/**'],
    ignores: TESTS,
    rules: {
      'no-restricted-globals': ['error', 'process', 'fetch', 'setTimeout', 'setInterval', 'performance'],
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "MemberExpression[object.name='Date'][property.name='now'], NewExpression[callee.name='Date'][arguments.length=0]",
          message: 'A pure library takes the time as an argument.',
        },
      ],
    },
  },
);
