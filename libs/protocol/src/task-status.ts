import type { TaskStatus } from './tasks.js';

export function hasEnded(status: TaskStatus): boolean {
  return status !== 'queued' && status !== 'running';
}
