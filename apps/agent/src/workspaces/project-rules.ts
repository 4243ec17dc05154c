import { relative } from 'node:path';
import type { Config } from '@leeway/home/config';
import type { WorktreeRules } from '@leeway/home/config-schema';
import { innerPath, projectAround } from '@leeway/home/projects';

export interface ProjectRules extends WorktreeRules {
  /** The project's folder, from the top of its repository. */
  within: string;
}

/** What this machine's config says of the worktrees made for a folder of the checkout at `top`. */
export function rulesFor(folder: string, top: string, config: Config): ProjectRules {
  const project = projectAround(folder, config, (name) => Object.hasOwn(config.worktrees, name));
  const rules = project && innerPath(top, project.folder) !== null && config.worktrees[project.name];
  return rules ? { ...rules, within: relative(top, project.folder) } : { copy: [], within: '' };
}
