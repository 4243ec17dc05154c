import type { Handiwork } from '@leeway/simulation';

const basket = (total: string): string => `import { discount } from './coupons.js';

const VAT = 0.2;

export function subtotal(items) {
  return items.reduce((sum, { price, quantity }) => sum + price * quantity, 0);
}

${total}`;

const coupons = (rule: string): string => `const COUPONS = new Map([
  ['WELCOME', { percent: 10, until: '2099-01-01' }],
  ['SPRING', { percent: 25, until: '2024-06-01' }],
]);

export function discount(amount, code) {
  const coupon = COUPONS.get(code);
  if (${rule}) return 0;
  return (amount * coupon.percent) / 100;
}
`;

const BASKET_TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/basket.js';

test('adds VAT', () => {
  assert.equal(total([{ price: 10, quantity: 2 }]), 24);
});

test('takes a coupon off before VAT', () => {
  assert.equal(total([{ price: 100, quantity: 1 }], 'SPRING'), 90);
});
`;

export const SHOP_CHECK = 'node --test --test-reporter=spec';

/** The demo's repository, as it is first committed. */
export const SHOP: Record<string, string> = {
  'package.json': `${JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  'README.md': '# Shop\n\nPrices a basket. Run the tests with `npm test`.\n',
  'src/basket.js': basket(`export function total(items, code) {
  const amount = subtotal(items);
  return (amount - discount(amount, code)) * (1 + VAT);
}
`),
  'src/coupons.js': coupons('!coupon'),
  'test/basket.test.js': BASKET_TESTS,
};

/** What the simulated harnesses do to it. The work on coupons really breaks a test. */
export const HANDIWORK: Record<'rounding' | 'coupons' | 'guide', Handiwork[]> = {
  rounding: [
    {
      files: {
        'src/basket.js': basket(`/** Prices are binary fractions, so a sum can be a hair off a whole penny. */
function toPence(amount) {
  return Math.round(amount * 100) / 100;
}

export function total(items, code) {
  const amount = subtotal(items);
  return toPence((amount - discount(amount, code)) * (1 + VAT));
}
`),
      },
      answer: `## Totals are now rounded to the penny

\`total()\` returned the raw product, so three items at 0.10 came to \`0.36000000000000004\`.

- Added \`toPence\` in \`src/basket.js\`
- It rounds **once**, after the coupon and VAT

| Basket | Before | After |
| --- | --- | --- |
| 3 × 0.10 | 0.36000000000000004 | 0.36 |
| 2 × 10.00 | 24 | 24 |`,
    },
    {
      files: {
        'test/basket.test.js': `${BASKET_TESTS}
test('rounds to the penny', () => {
  assert.equal(total([{ price: 0.1, quantity: 3 }]), 0.36);
});
`,
      },
      answer: `Added a test that fails without the rounding:

\`\`\`js
assert.equal(total([{ price: 0.1, quantity: 3 }]), 0.36);
\`\`\`

All **three** tests pass.`,
    },
  ],
  coupons: [
    {
      files: { 'src/coupons.js': coupons('!coupon || new Date(coupon.until) < new Date()') },
      answer: 'An expired coupon now takes nothing off.',
    },
    { files: {}, answer: 'The test that fails uses `SPRING`, which has expired. Should it use another coupon?' },
  ],
  guide: [
    {
      files: {
        'README.md': '# Shop\n\nPrices a basket: see [checkout](docs/checkout.md). Run the tests with `npm test`.\n',
        'docs/checkout.md': '# Checkout\n\n1. Add up the items.\n2. Take off the coupon.\n3. Add VAT at 20%.\n',
      },
      answer: 'Wrote `docs/checkout.md`, and linked to it from the README.',
    },
  ],
};
