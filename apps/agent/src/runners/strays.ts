import { readlinkSync } from 'node:fs';
import { kernelFile } from '../machine/kernel-files.js';

/**
 * Recognises an attempt's process that has left both its session and its parent, by what it inherited.
 * Only a process that works in the task's folder has its environment looked at, and only Linux shows either.
 */
export function strayOf(attemptId: string, realFolder: string): (pid: number) => boolean {
  return (pid) =>
    `${workingFolderOf(pid)}/`.startsWith(`${realFolder}/`) &&
    kernelFile(`/proc/${pid}/environ`).split('\0').includes(`LEEWAY_ATTEMPT_ID=${attemptId}`);
}

function workingFolderOf(pid: number): string {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return '';
  }
}
