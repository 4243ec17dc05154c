import { HARNESS_NAMES, HARNESSES, perHarness } from './harnesses.js';
import type { Settings } from './settings.js';

export const DEFAULT_SETTINGS: Settings = {
  usage: { runOutWarningHours: 12, minimumPercentUsed: 0 },
  forecast: { rhythm: true },
  planWeights: perHarness((name) => HARNESSES[name].planWeights),
  fleet: { preferredHarness: HARNESS_NAMES[0], default: {} },
  roles: {},
  planner: { enabled: true },
  rounds: { everyMinutes: 30 },
  digest: { at: '08:00' },
  tasks: { maxAttempts: 4 },
  retention: { historyDays: 35, logDays: 14, taskDays: 30 },
};
