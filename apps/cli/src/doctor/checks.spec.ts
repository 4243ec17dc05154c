import { diskFinding } from './disk-checks.js';
import { versionFinding } from './harness-checks.js';
import { clockFinding } from './link-checks.js';

it.each([
  [5000, 'ok', "Agrees with the hub's"],
  [180_000, 'warning', "It is 3 min ahead of the hub's."],
  [-45_000, 'warning', "It is 45s behind the hub's."],
])('judges a clock that is %d ms ahead', (aheadMs, level, words) => {
  expect(clockFinding(aheadMs)).toMatchObject({ level, words });
});

it.each([
  [5000, 'ok'],
  [500, 'warning'],
  [20, 'problem'],
])('judges %d MiB of free disk', (freeMiB, level) => {
  expect(diskFinding('/home/dev', freeMiB).level).toBe(level);
});

it.each([
  ['2.1.99', 'warning'],
  ['2.1.309', 'ok'],
  ['2.10.0', 'ok'],
])('judges version %s of a harness', (version, level) => {
  expect(versionFinding({ name: 'claude', oldestVersion: '2.1.309', advice: {} }, version).level).toBe(level);
});
