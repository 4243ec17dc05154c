import { perHarness } from '@leeway/protocol/harnesses';
import { LIMITS } from '@leeway/protocol/limits';
import { DEFAULT_PERMISSION } from '@leeway/protocol/permissions';
import {
  absolutePathSchema,
  nameSchema,
  pathSchema,
  permissionSchema,
  sentenceSchema,
} from '@leeway/protocol/primitives';
import { innerPathSchema } from '@leeway/protocol/workspaces';
import { z } from 'zod';
import { expandHome } from './config-file.js';

const CONFIG_VERSION = 1;
/** Each folder is offered twice, as written and with links resolved. */
const MAX_FOLDERS = LIMITS.foldersPerMachine / 2;
const MAX_ENDPOINTS = 50;

const LOOPBACK_HOSTS = ['localhost', '127.0.0.1', '[::1]'];
/** As Claude Code writes one: a tool's name, and perhaps a pattern in brackets. */
const TOOL_RULE = /^[A-Za-z][\w*-]*(\(\P{Cc}+\))?$/u;

const endpointSchema = z
  .strictObject({
    /** The base of an OpenAI-compatible API, such as `http://localhost:11434/v1`. */
    url: z.url({ protocol: /^https?$/, error: 'expected an http or https URL' }),
    model: nameSchema,
    /** The model runs on this machine. Unless stated, a loopback URL means that it does. */
    local: z.boolean().optional(),
    /** A smaller model for the planner's questions. */
    plannerModel: nameSchema.optional(),
    key: z.string().min(1).optional(),
    /** Per million tokens, in the same currency as `monthlyBudget`. */
    prices: z.strictObject({ input: z.number().min(0), output: z.number().min(0) }).optional(),
    monthlyBudget: z.number().min(0).optional(),
  })
  .refine(({ prices, monthlyBudget }) => monthlyBudget === undefined || prices, {
    path: ['prices'],
    error: 'expected prices, without which monthlyBudget cannot be counted',
  })
  .transform((endpoint) => ({
    ...endpoint,
    local: endpoint.local ?? LOOPBACK_HOSTS.includes(new URL(endpoint.url).hostname),
  }));
export type Endpoint = z.infer<typeof endpointSchema>;

const scriptSchema = sentenceSchema.regex(/\S/, 'expected a shell command');

/** What a project's worktrees need beyond a checkout. Paths and commands start from the project's folder. */
const worktreeRulesSchema = z.strictObject({
  /** Files and folders that git does not track, such as `.env`. They are never committed. */
  copy: z.array(innerPathSchema).max(MAX_FOLDERS).default([]),
  setup: scriptSchema.optional(),
  check: scriptSchema.optional(),
});
export type WorktreeRules = z.infer<typeof worktreeRulesSchema>;

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the config's type is inferred from it
export function configSchema(homeFolder: string) {
  // Otherwise a path stays as it is spelt: Claude Code finds a profile's login by that spelling.
  const path = pathSchema.transform((written) => expandHome(written, homeFolder));
  const folder = path.refine(
    (expanded) => absolutePathSchema.safeParse(expanded).success,
    'expected a path that starts with / or ~/',
  );
  const folders = z.array(folder).max(MAX_FOLDERS).default([]);

  return z
    .strictObject({
      version: z.literal(CONFIG_VERSION, `expected ${CONFIG_VERSION}; a later one needs a newer Leeway`).optional(),
      allowedFolders: folders,
      allowCommands: z.boolean().default(false),
      allowedTools: z.array(z.string().regex(TOOL_RULE, 'expected a rule such as Bash(npm test *)')).default([]),
      maxPermission: permissionSchema.default(DEFAULT_PERMISSION),
      projects: atMost(MAX_FOLDERS, z.record(nameSchema, folder)).default({}),
      /** By project. */
      worktrees: z.record(nameSchema, worktreeRulesSchema).default({}),
      profiles: z.strictObject(perHarness(() => folders)).prefault({}),
      programs: z.strictObject(perHarness((name) => path.default(name))).prefault({}),
      passEnv: z.array(z.string().regex(/^[A-Za-z_]\w*$/, 'expected the name of a variable')).default([]),
      limits: z
        .strictObject({
          processors: z.number().positive().optional(),
          memoryMiB: z.number().positive().optional(),
          ceiling: z.number().int().min(1).max(LIMITS.unfinishedTasksPerMachine).optional(),
          taskMemoryMiB: z.number().positive().optional(),
        })
        .default({}),
      /** A Mac does not sleep for idleness while a task runs. */
      keepAwake: z.boolean().default(true),
      /** Read in place of this machine's own processors and memory. */
      sampleFile: folder.optional(),
      endpoints: atMost(MAX_ENDPOINTS, z.record(nameSchema, endpointSchema)).default({}),
      planner: z
        .strictObject({
          enabled: z.boolean().default(true),
          /** Ask this endpoint in place of the task's own provider. */
          endpoint: nameSchema.optional(),
          models: z.strictObject(perHarness(() => nameSchema.optional())).default({}),
        })
        .prefault({}),
    })
    .refine(({ worktrees, projects }) => Object.keys(worktrees).every((name) => Object.hasOwn(projects, name)), {
      path: ['worktrees'],
      error: 'expected only the names of projects',
    })
    .refine(({ planner, endpoints }) => planner.endpoint === undefined || Object.hasOwn(endpoints, planner.endpoint), {
      path: ['planner', 'endpoint'],
      error: 'expected the name of one of the endpoints',
    });
}

/** This machine's own rules, with every default filled in and `~` expanded. */
export type Config = z.infer<ReturnType<typeof configSchema>>;

function atMost<Entries extends z.ZodType<object>>(count: number, record: Entries): Entries {
  return record.refine((entries) => Object.keys(entries).length <= count, `expected at most ${count} entries`);
}
