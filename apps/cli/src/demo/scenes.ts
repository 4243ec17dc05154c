import type { BacklogRequest, BatchPart } from '@leeway/protocol';
import { type Script, scripted } from '@leeway/simulation';
import { PROJECT } from './cast.js';
import type { HANDIWORK } from './shop.js';

export const LEADS = ['checkout-rewrite', 'release-4.2', 'docs-refresh'] as const;

export interface Scene {
  lead: (typeof LEADS)[number];
  parts: BatchPart[];
}

function part(title: string, script: Partial<Script>, fields: Partial<BatchPart> = {}): BatchPart {
  return {
    title,
    prompt: scripted(title, script),
    project: PROJECT,
    estimate: { minutes: Math.max(1, Math.round((script.seconds ?? 0) / 60)) },
    ...fields,
  };
}

const studio = { machine: 'studio' };
const laptop = { machine: 'laptop', harness: 'claude' } as const;
const mini = { machine: 'mini' };

/** Over in moments, so that there is a past to look at: a success, a failure and a hand-on. */
export const PROLOGUE: Scene[] = [
  { lead: 'docs-refresh', parts: [part('Summarise the changes since 4.1', { seconds: 0 }, studio)] },
  {
    lead: 'release-4.2',
    parts: [
      part('Update the payment SDK in package.json', { seconds: 0, end: 'fail' }, { ...studio, harness: 'codex' }),
    ],
  },
  {
    lead: 'checkout-rewrite',
    parts: [part('Move the basket to the new pricing API', { seconds: 0, end: 'limit' }, laptop)],
  },
];

function chore(title: string, does: keyof typeof HANDIWORK): BatchPart {
  return part(title, { seconds: 0, does }, { ...studio, account: 'research', worktree: true });
}

/** Last night's backlog, to review. Its first task gets `REPLY`. */
export const NIGHT: BacklogRequest = {
  name: 'night',
  items: [
    chore('Round totals to the penny', 'rounding'),
    chore('Refuse coupons that have expired', 'coupons'),
    chore('Write a guide to the checkout', 'guide'),
  ],
};
export const REPLY = 'Also add a test';

/** It waits for quota that would otherwise expire. */
export const SOMEDAY: BacklogRequest = {
  name: 'someday',
  items: ['Add type comments', 'Look for dead code', 'Proofread the docs', 'Translate the README'].map((title) =>
    part(title, { seconds: 600 }, { worktree: true, priority: 'spare', account: 'personal' }),
  ),
};

/** Long enough to look around in. Between them they wait for a task, a file, room, memory and quota. */
export const OPENING: Scene[] = [
  {
    lead: 'checkout-rewrite',
    parts: [
      part('Add delivery charges to src/basket.js', { seconds: 420 }, { ...studio, account: 'work' }),
      part('Add gift cards to src/basket.js', { seconds: 300 }, studio),
      part('Describe the new totals in docs/checkout.md', { seconds: 120 }, { ...studio, after: [0] }),
    ],
  },
  {
    lead: 'docs-refresh',
    parts: ['orders', 'refunds', 'shipping', 'webhooks', 'search'].map((topic, index) =>
      part(`Explain how ${topic} work${topic.endsWith('s') ? '' : 's'}`, { seconds: 480 + 60 * index }, mini),
    ),
  },
  {
    lead: 'release-4.2',
    parts: [
      part('Fix the flaky login test and run the tests', { seconds: 540 }, laptop),
      part('Build the Docker image', { seconds: 360 }, laptop),
    ],
  },
  {
    lead: 'docs-refresh',
    parts: [part('Read the French guide and list its mistakes', { seconds: 90 }, { account: 'side' })],
  },
];

/** Played in turn for as long as the demo runs. */
export const ERRANDS: Scene[] = [
  {
    lead: 'release-4.2',
    parts: [part('Review the open pull requests', { seconds: 40 }, { ...studio, harness: 'codex' })],
  },
  {
    lead: 'checkout-rewrite',
    parts: [
      part('Rename the coupon fields in src/coupons.js', { seconds: 35 }),
      part('Update docs/coupons.md to match', { seconds: 20 }, { after: [0] }),
    ],
  },
  { lead: 'docs-refresh', parts: [part('Look up the current Node release on the web', { seconds: 25 })] },
  { lead: 'release-4.2', parts: [part('Draft the release notes in CHANGELOG.md', { seconds: 50 })] },
];
