import type { TaskCondition } from '@leeway/protocol';
import {
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleEllipsis,
  CircleHelp,
  CirclePlay,
  CircleSlash,
  CircleStop,
  CircleX,
  type LucideIcon,
  WifiOff,
} from 'lucide-react';
import type { Mark } from '../ui/badge.js';

const ICONS: Record<TaskCondition['state'], LucideIcon> = {
  waiting: CircleDashed,
  starting: CirclePlay,
  running: CirclePlay,
  silent: CircleEllipsis,
  unheard: WifiOff,
  stopping: CircleStop,
  done: CircleCheck,
  failed: CircleX,
  stopped: CircleStop,
  skipped: CircleSlash,
  lost: CircleHelp,
};

export const WAITING_MARK: Mark = { label: 'Waiting', tone: 'neutral', icon: ICONS.waiting };

export function markOf({ state, label, tone }: TaskCondition): Mark {
  return { label, tone, icon: state === 'done' && tone === 'warning' ? CircleAlert : ICONS[state] };
}
