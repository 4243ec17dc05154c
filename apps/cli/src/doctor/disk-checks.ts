import type { Config } from '@leeway/home/config';
import { shellLine } from '@leeway/home/shell-line';
import { existsSync, statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import { isFolder } from '../folders.js';
import { type Finding, ok, problem, warning } from './finding.js';

const LOW_MIB = 1024;
const FULL_MIB = 100;

export function checkFolders({ allowedFolders, projects, allowCommands }: Config): Finding[] {
  const folders = [...new Set([...allowedFolders, ...Object.values(projects)])];
  if (folders.length === 0) {
    return [
      warning(
        'folders',
        'The config allows no folder for tasks.',
        'Run leeway allow FOLDER, unless this machine should only report.',
      ),
    ];
  }
  return folders.map((folder) =>
    isFolder(folder)
      ? ok('folders', `${folder} runs prompts${allowCommands ? ' and commands' : ''}`)
      : problem(
          'folders',
          `${folder} is allowed, but is not there.`,
          `Make it, or run: ${shellLine(['leeway', 'allow', '--remove', folder])}`,
        ),
  );
}

export function diskFinding(folder: string, freeMiB: number): Finding {
  if (freeMiB >= LOW_MIB) return ok('disk', `${Math.floor(freeMiB / 1024)} GiB free for ${folder}`);
  const words = `Only ${Math.floor(freeMiB)} MiB is free for ${folder}.`;
  return (freeMiB < FULL_MIB ? problem : warning)(
    'disk',
    words,
    'Free some space, or move LEEWAY_HOME to another disk.',
  );
}

export function checkDisk(home: string): Finding[] {
  let existing = home;
  while (!existsSync(existing)) existing = dirname(existing);
  const { bavail, bsize } = statfsSync(existing);
  return [diskFinding(home, (bavail * bsize) / 2 ** 20)];
}
