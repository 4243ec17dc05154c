import type { Priority } from '@leeway/protocol';
import { ChevronsUp, Leaf } from 'lucide-react';
import type { Mark } from '../ui/badge.js';

export const PRIORITIES: Record<Priority, string> = { high: 'High', normal: 'Normal', spare: 'Spare' };
export const PRIORITY_NAMES = Object.keys(PRIORITIES) as Priority[];
export const SPARE_HINT = 'Spare work runs only on quota that would expire.';

export const PRIORITY_MARKS: Partial<Record<Priority, Mark>> = {
  high: { label: PRIORITIES.high, tone: 'accent', icon: ChevronsUp },
  spare: { label: PRIORITIES.spare, tone: 'neutral', icon: Leaf },
};
