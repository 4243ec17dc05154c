import type { TaskStatus } from '@leeway/protocol';
import { CircleCheck, CircleDashed, CircleHelp, CirclePlay, CircleSlash, CircleStop, CircleX } from 'lucide-react';
import type { Mark } from '../ui/badge.js';

export const TASK_MARKS: Record<TaskStatus, Mark> = {
  queued: { label: 'Waiting', tone: 'neutral', icon: CircleDashed },
  running: { label: 'Running', tone: 'accent', icon: CirclePlay },
  done: { label: 'Done', tone: 'good', icon: CircleCheck },
  failed: { label: 'Failed', tone: 'danger', icon: CircleX },
  stopped: { label: 'Stopped', tone: 'neutral', icon: CircleStop },
  skipped: { label: 'Skipped', tone: 'neutral', icon: CircleSlash },
  lost: { label: 'Lost', tone: 'warning', icon: CircleHelp },
};
