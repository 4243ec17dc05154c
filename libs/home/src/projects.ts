import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { relative, sep } from 'node:path';
import { expandHome, parseJsonWithComments, readConfigText } from './config-file.js';
import type { Config } from './config.js';
import { homePaths } from './paths.js';

export interface Projects extends Pick<Config, 'projects'> {
  worktrees: Partial<Record<string, { copy?: string[] }>>;
}

/** Unchecked, since loading the config's schema takes longer than the rest of `leeway run`. */
export function readProjects(env: NodeJS.ProcessEnv): Projects {
  const written = parseJsonWithComments(readConfigText(env), homePaths(env).config) as Partial<Projects> | undefined;
  const folders = Object.entries<unknown>(written?.projects ?? {}).flatMap(([name, folder]) =>
    typeof folder === 'string' ? [[name, expandHome(folder, env.HOME ?? homedir())] as const] : [],
  );
  return { projects: Object.fromEntries(folders), worktrees: written?.worktrees ?? {} };
}

export interface Project {
  name: string;
  /** With links resolved. */
  folder: string;
}

/** The way from a folder to a path inside it, which is empty for the folder itself. Null for a path outside. */
export function innerPath(folder: string, path: string): string | null {
  const way = relative(folder, path);
  return way.split(sep)[0] === '..' ? null : way;
}

/** The innermost of this machine's projects that holds a real folder. */
export function projectAround(
  folder: string,
  { projects }: Pick<Config, 'projects'>,
  counts: (name: string) => boolean = () => true,
): Project | undefined {
  return Object.entries(projects)
    .flatMap(([name, written]) => (existsSync(written) ? [{ name, folder: realpathSync.native(written) }] : []))
    .filter((project) => counts(project.name) && innerPath(project.folder, folder) !== null)
    .sort((one, other) => other.folder.length - one.folder.length)[0];
}
