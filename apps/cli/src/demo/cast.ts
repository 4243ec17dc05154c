import type { AccountPolicyPatch, MachineInfo } from '@leeway/protocol';
import { type SimulatedAccount, type SimulatedSample, simulatedWindow as window } from '@leeway/simulation';

export const PROJECT = 'shop';

export interface DemoMachine {
  name: string;
  accounts: string[];
  sample: Omit<SimulatedSample, 'stallPercent'>;
  limits?: { ceiling: number };
}

/** One with room to spare, one short of memory, and one that takes two tasks at a time. */
export const MACHINES: DemoMachine[] = [
  {
    name: 'studio',
    accounts: ['work', 'research', 'personal', 'team', 'hobby'],
    sample: { processors: 16, load: 0.34, memoryMiB: 65_536, availableMiB: 41_000 },
  },
  {
    name: 'laptop',
    accounts: ['work', 'side', 'hobby'],
    sample: { processors: 8, load: 0.46, memoryMiB: 16_384, availableMiB: 2700 },
  },
  {
    name: 'mini',
    accounts: ['personal', 'team'],
    sample: { processors: 4, load: 0.22, memoryMiB: 8192, availableMiB: 5600 },
    limits: { ceiling: 2 },
  },
];

/** It only posts reports, and says that it is behind the hub. */
export const OLD_MACHINE: { name: string; info: MachineInfo } = {
  name: 'attic',
  info: { version: '0.0.1', platform: 'linux-arm64', searched: [], problems: [] },
};

export interface DemoAccount extends Pick<SimulatedAccount, 'name' | 'harness' | 'plan' | 'windows'> {
  /** How full each week was when it last reset. */
  lastWeekPercent: number;
  policy?: AccountPolicyPatch;
}

/** `work` is on pace to run out, and `side` is the small plan on which a task will meet its limit. */
export function demoAccounts(): DemoAccount[] {
  const claude = { harness: 'claude' } as const;
  const codex = { harness: 'codex' } as const;
  return [
    {
      ...claude,
      name: 'work',
      plan: 'max_20x',
      lastWeekPercent: 100,
      windows: [window('session', 22, 1.6), window('week', 84, 113.7)],
    },
    {
      ...claude,
      name: 'research',
      plan: 'max_20x',
      lastWeekPercent: 58,
      windows: [window('session', 14, 2.3), window('week', 41, 52), { ...window('week', 57, 52), model: 'Opus' }],
    },
    {
      ...claude,
      name: 'personal',
      plan: 'max_5x',
      lastWeekPercent: 34,
      policy: { keepBackPercent: 20 },
      windows: [window('session', 8, 3.1), window('week', 17, 76)],
    },
    {
      ...claude,
      name: 'side',
      plan: 'pro',
      lastWeekPercent: 71,
      windows: [window('session', 31, 1.4), window('week', 26, 95)],
    },
    {
      ...codex,
      name: 'team',
      plan: 'pro',
      lastWeekPercent: 82,
      windows: [window('session', 11, 2.8), window('week', 38, 88)],
    },
    {
      ...codex,
      name: 'hobby',
      plan: 'plus',
      lastWeekPercent: 45,
      policy: { folders: ['/srv/hobby'] },
      windows: [window('session', 3, 3.9), window('week', 63, 31)],
    },
  ];
}
