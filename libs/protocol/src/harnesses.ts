export interface HarnessFacts {
  /** As a sentence names its accounts: "Claude account work". */
  title: string;
  /** Each plan's size beside the harness's base plan. */
  planWeights: Record<string, number>;
  /** How much of a week a session holds, until an account's readings say. */
  sessionShareOfWeek: number;
  /** Matches the models that it runs, with each word of the name between dashes: `-gpt-6-luna-`. */
  modelPattern: RegExp;
  /** `hook`: the session runs a hook that waits for its wakes. `push`: its machine's agent hands them in. */
  wokenBy: 'hook' | 'push';
  /** One of these is set for every command that its model runs. */
  sessionVariables: string[];
}

const TABLE = {
  claude: {
    title: 'Claude',
    planWeights: { pro: 0.2, max_5x: 1, max_20x: 4, team: 0.25, team_premium: 1.25 },
    sessionShareOfWeek: 0.14,
    modelPattern: /-(claude|opus|sonnet|haiku|fable)/,
    wokenBy: 'hook',
    sessionVariables: ['CLAUDECODE', 'CLAUDE_CODE_SESSION_ID'],
  },
  codex: {
    title: 'Codex',
    planWeights: {
      free: 0.15,
      // Its size is not published, so it has that of the plan below.
      go: 0.15,
      plus: 1,
      team: 1,
      business: 1,
      prolite: 5,
      self_serve_business_prolite: 5,
      pro: 6,
      promax: 25,
    },
    sessionShareOfWeek: 0.156,
    modelPattern: /-(gpt|codex)-/,
    wokenBy: 'push',
    sessionVariables: ['CODEX_THREAD_ID'],
  },
} satisfies Record<string, HarnessFacts>;

export type HarnessName = keyof typeof TABLE;

/** All that the hub and its clients know of each harness. How one is driven is behind `Harness`, in `libs/harness`. */
export const HARNESSES: Record<HarnessName, HarnessFacts> = TABLE;

/** In the order that lists show them. The first is preferred until the owner says otherwise. */
export const HARNESS_NAMES = Object.keys(TABLE) as [HarnessName, ...HarnessName[]];

/** A name that only a later release could know. */
export function isUnknownHarness(name: unknown): name is string {
  return typeof name === 'string' && name !== '' && !Object.hasOwn(TABLE, name);
}

export function perHarness<Value>(valueFor: (name: HarnessName) => Value): Record<HarnessName, Value> {
  return Object.fromEntries(HARNESS_NAMES.map((name) => [name, valueFor(name)])) as Record<HarnessName, Value>;
}
