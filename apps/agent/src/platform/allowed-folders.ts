import { resolve, sep } from 'node:path';
import type { Config } from '@leeway/home/config';
import { realFolder } from '@leeway/home/real-folder';

export { realFolder };

/** As written and with links resolved. Naming a project allows its folder. */
export function allowedFolders({ allowedFolders, projects }: Config): string[] {
  const written = [...allowedFolders, ...Object.values(projects)].map((folder) => resolve(folder));
  return [...new Set(written.flatMap((folder) => [folder, realFolder(folder) ?? folder]))];
}

export function isAllowed(realPath: string, config: Config): boolean {
  return allowedFolders(config).some((folder) => `${realPath}${sep}`.startsWith(folder === sep ? sep : folder + sep));
}
