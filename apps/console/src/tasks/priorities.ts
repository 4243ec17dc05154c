import type { Priority } from '@leeway/protocol';

export const PRIORITIES: Record<Priority, string> = { high: 'High', normal: 'Normal', spare: 'Spare' };
export const SPARE_HINT = 'Spare work runs only on quota that would expire.';
