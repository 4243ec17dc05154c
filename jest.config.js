import { availableParallelism } from 'node:os';
import { swcOptions } from './scripts/swc-options.mjs';
import { bundledPackages } from './scripts/test-packages.mjs';

const SUITES = {
  default: ['{apps,libs,test/e2e,test/releases,test/bench}/**/*.spec.ts'],
  browser: ['test/browser/**/*.spec.ts'],
  faults: ['test/faults/**/*.spec.ts'],
  harness: ['test/harness/**/*.spec.ts'],
  install: ['test/install/**/*.spec.ts'],
  remote: ['test/remote/**/*.spec.ts'],
  services: ['{apps/hub,test/services}/**/*.spec.ts'],
  upgrade: ['test/upgrade/**/*.spec.ts'],
  week: ['test/week/**/*.spec.ts'],
  year: ['test/year/**/*.spec.ts'],
};

const suite = process.env.LEEWAY_TEST_SUITE ?? 'default';

export default {
  roots: ['apps', 'libs', 'test'],
  testMatch: SUITES[suite].map((pattern) => `<rootDir>/${pattern}`),
  // One more than the cores, since the end-to-end specs spend much of their time waiting.
  ...(suite === 'default' && { maxWorkers: availableParallelism() + 1 }),
  // Only a guard against a hang: no test passes or fails by its speed.
  testTimeout: 180_000,
  workerIdleMemoryLimit: '1500MB',
  // Half a second, the default, is short for a large worker on a busy machine. One that leaks is still reported.
  workerGracefulExitTimeout: 10_000,
  cacheDirectory: '<rootDir>/node_modules/.cache/jest',
  resolver: './scripts/jest-resolver.cjs',
  extensionsToTreatAsEsm: ['.ts'],
  moduleNameMapper: {
    ...bundledPackages,
    '^(\\.{1,2}/.*)\\.js$': '$1',
    '^@leeway/([^/]+)$': '<rootDir>/libs/$1/src/index.ts',
    '^@leeway/([^/]+)/(.+)$': '<rootDir>/libs/$1/src/$2.ts',
  },
  transform: { '\\.ts$': ['@swc/jest', swcOptions] },
};
