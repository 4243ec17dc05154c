export { cost, expectedCost, isSwollen, larger, NO_COST, plus } from './cost.js';
export { type AgentPhase, MachinePace, type Pace, type Room } from './pace/machine-pace.js';
export { ProviderPace } from './pace/provider-pace.js';
export { PLANNER, SAMPLING, SWELLING } from './tuning.js';
export type * from './types.js';
