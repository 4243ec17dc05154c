import type { Settings } from './settings.js';

export const DEFAULT_SETTINGS: Settings = {
  usage: { runOutWarningHours: 12, minimumPercentUsed: 0 },
  planWeights: { claude: { pro: 0.2, max_5x: 1, max_20x: 4 }, codex: { plus: 1, pro: 6 } },
  fleet: { preferredHarness: 'claude', default: {} },
  roles: {},
  planner: { enabled: true },
  rounds: { everyMinutes: 30 },
  tasks: { maxAttempts: 4 },
  retention: { historyDays: 35, logDays: 14, taskDays: 30 },
};
