import { cost, isSwollen } from './cost.js';

it.each([
  ['light', [], null, 0.25, 192],
  ['medium', [], null, 0.5, 384],
  ['heavy', ['cpu'], null, 2, 1024],
  ['heavy', ['memory'], null, 1, 2048],
  ['heavy', ['network', 'disk'], null, 1.25, 1024],
  ['medium', ['network', 'model'], null, 0.25, 192],
  ['medium', ['model'], 'program', 0.5, 448],
  ['light', ['network'], 'remote', 0.175, 128],
  ['light', ['model'], 'local', 0.625, 608],
] as const)(
  '%s work that uses %j, on provider %s, costs %s processors and %s MiB',
  (weight, uses, provider, processors, memoryMiB) => {
    expect(cost({ weight, uses: [...uses] }, provider)).toEqual({ processors, memoryMiB });
  },
);

it.each([
  [192, 600, false],
  [192, 704, true],
  [2048, 3000, false],
  [2048, 4096, true],
])('admitted for %s MiB and using %s is swollen: %s', (expected, measured, swollen) => {
  expect(isSwollen({ processors: 8, memoryMiB: measured }, { processors: 1, memoryMiB: expected })).toBe(swollen);
});
