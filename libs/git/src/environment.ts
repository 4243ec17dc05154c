/** How far the files in a work tree are trusted, and so what git may run and reach. */
export type Trust =
  /** A person's own checkout, at their own command: their filters run, as they do for their own git. */
  | 'owner'
  /** Files that a task may have written, in the owner's repository: no filter or merge driver runs. */
  | 'task'
  /** A folder whose very config a model may have written: git also reaches no remote. */
  | 'none';

/** Set when Leeway is itself run by a git hook or alias. */
const LOCATION_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|\w+_PATHSPECS)$/;

const ALWAYS: [string, string][] = [
  ['core.hooksPath', '/dev/null'],
  ['core.fsmonitor', ''],
  ['core.safecrlf', 'false'],
  ['gc.auto', '0'],
  ['maintenance.auto', 'false'],
  ['submodule.recurse', 'false'],
];

/** A setting that suits the owner's checkout must not hide a task's edit. */
const SEEING_EVERY_EDIT: [string, string][] = [
  ['core.ignoreStat', 'false'],
  ['core.checkStat', 'default'],
];

/** The names of the config's subsections: `lfs`, for `filter.lfs.clean`. */
export function subsectionsOf(config: ReadonlyMap<string, string>, section: string): string[] {
  const names = [...config.keys()].flatMap(
    (key) => new RegExp(`^${section}\\.(.+)\\.[^.]+$`, 's').exec(key)?.[1] ?? [],
  );
  return [...new Set(names)];
}

export function gitEnvironment(
  env: NodeJS.ProcessEnv,
  trust: Trust,
  config: ReadonlyMap<string, string> = new Map(),
): NodeJS.ProcessEnv {
  const forTasks = trust === 'owner' ? [] : [...SEEING_EVERY_EDIT, ...driversOff(config)];
  const settings = [...ALWAYS, ...missingIdentity(env, config), ...forTasks];
  const first = Number(env.GIT_CONFIG_COUNT ?? 0);
  const numbered = settings.flatMap(([key, value], index): [string, string][] => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return {
    ...Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATION_VARIABLES.test(name))),
    ...Object.fromEntries(numbered),
    GIT_CONFIG_COUNT: String(first + settings.length),
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_OPTIONAL_LOCKS: '0',
    LC_ALL: 'C',
    ...(trust !== 'owner' && { GIT_TERMINAL_PROMPT: '0' }),
    ...(trust === 'none' && { GIT_ALLOW_PROTOCOL: '' }),
  };
}

/** A task's `.gitattributes` can choose any driver that the config defines, and a driver may run the task's files. */
function driversOff(config: ReadonlyMap<string, string>): [string, string][] {
  const filters = subsectionsOf(config, 'filter').flatMap((name): [string, string][] => [
    [`filter.${name}.clean`, ''],
    [`filter.${name}.smudge`, ''],
    [`filter.${name}.process`, ''],
    [`filter.${name}.required`, 'false'],
  ]);
  const mergers = subsectionsOf(config, 'merge').map((name): [string, string] => [
    `merge.${name}.driver`,
    'git merge-file %A %O %B',
  ]);
  return [...filters, ...mergers];
}

function missingIdentity(env: NodeJS.ProcessEnv, config: ReadonlyMap<string, string>): [string, string][] {
  if (config.size === 0) return [];
  const identity: [string, string][] = [
    ['user.name', 'Leeway'],
    ['user.email', env.EMAIL ?? 'leeway@localhost'],
  ];
  return identity.filter(([key]) => !config.get(key));
}
