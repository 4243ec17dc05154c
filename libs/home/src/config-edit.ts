import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { applyEdits, findNodeAtLocation, type JSONPath, modify, parseTree } from 'jsonc-parser';
import writeFileAtomic from 'write-file-atomic';
import { type Config, parseConfig, readConfigText } from './config.js';
import { homePaths } from './paths.js';

export interface ConfigChange {
  /** Absolute folders. */
  allow?: readonly string[];
  disallow?: readonly string[];
  allowTools?: readonly string[];
  disallowTools?: readonly string[];
  allowCommands?: boolean;
  maxPermission?: Config['maxPermission'];
  /** A folder names the project; null forgets it. */
  projects?: Record<string, string | null>;
  /** Null leaves a limit to Leeway. */
  limits?: Partial<Record<keyof Config['limits'], number | null>>;
  /** Null takes a rule away. */
  worktrees?: { project: string; copy?: string[] | null; setup?: string | null; check?: string | null };
}

type ListKey = 'allowedFolders' | 'allowedTools';

const NEW_FILE = '{\n  "version": 1\n}\n';

/** Changes only what is asked for: the owner's comments, order and line endings stay. */
export async function editConfig(env: NodeJS.ProcessEnv, change: ConfigChange): Promise<Config> {
  const written = readConfigText(env);
  let text = written.trim() === '' ? NEW_FILE : written;
  const set = (path: JSONPath, value: unknown): void => {
    text = applyEdits(text, modify(text, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
  };
  const editList = (key: ListKey, add: readonly string[] = [], remove: readonly string[] = []): void => {
    const spelling = (item: string): string => (key === 'allowedFolders' ? resolve(item) : item);
    const placeOf = (item: string): number => parseConfig(text, env)[key].map(spelling).indexOf(spelling(item));
    for (const item of add) if (placeOf(item) < 0) set([key, -1], item);
    for (const item of remove) while (placeOf(item) >= 0) text = withoutItem(text, key, placeOf(item));
  };

  const { projects, worktrees, limits } = parseConfig(text, env);
  editList('allowedFolders', change.allow, change.disallow);
  editList('allowedTools', change.allowTools, change.disallowTools);
  for (const key of ['allowCommands', 'maxPermission'] as const) {
    if (change[key] !== undefined) set([key], change[key]);
  }
  for (const [name, folder] of Object.entries(change.projects ?? {})) {
    if (folder !== null || Object.hasOwn(projects, name)) set(['projects', name], folder ?? undefined);
    if (folder === null && Object.hasOwn(worktrees, name)) set(['worktrees', name], undefined);
  }
  for (const [limit, value] of Object.entries<number | null | undefined>(change.limits ?? {})) {
    if (value != null || (value === null && limit in limits)) set(['limits', limit], value ?? undefined);
  }
  const { project = '', ...rules } = change.worktrees ?? {};
  for (const [rule, value] of Object.entries<unknown>(rules)) {
    const removes = value === null && Object.hasOwn(worktrees, project);
    if (removes || value != null) set(['worktrees', project, rule], value ?? undefined);
  }

  const edited = parseConfig(text, env);
  const paths = homePaths(env);
  await mkdir(paths.root, { recursive: true, mode: 0o700 });
  await writeFileAtomic(paths.config, text, { mode: 0o600 });
  return edited;
}

/** `modify` leaves half a string behind when it takes the last item from a list written on one line. */
function withoutItem(text: string, key: ListKey, place: number): string {
  const tree = parseTree(text);
  const items = (tree && findNodeAtLocation(tree, [key])?.children) ?? [];
  const [before, item] = [items[place - 1], items[place]];
  if (before && item) return text.slice(0, before.offset + before.length) + text.slice(item.offset + item.length);
  return applyEdits(text, modify(text, [key, place], undefined, {}));
}
