import type { HarnessName, Outcome, Permission, ProfileReport, Reading, TokenUse } from '@leeway/protocol';
import type { Conversations } from './conversations/conversations.js';
import type { FileChange, Registration } from './setup/registration.js';

/** What a machine's own config says about its harnesses. It is read at each use, so getters can keep it current. */
export interface HarnessSetup {
  /** This process's environment. A child gets only the allow-listed part. */
  env: NodeJS.ProcessEnv;
  /** Defaults to `claude` and `codex` on PATH. */
  programs?: Partial<Record<HarnessName, string>>;
  /** More variables that a child may see. */
  passEnv?: readonly string[];
  /** Profiles outside the usual places, as absolute paths. */
  profileFolders?: Partial<Record<HarnessName, readonly string[]>>;
  /** How long a CLI may take over one answer. */
  deadlineMs?: number;
  /** Winds down every CLI that is being asked something. */
  signal?: AbortSignal;
}

export interface Profile {
  harness: HarnessName;
  /** Unique among this machine's profiles of the harness. */
  label: string;
  /** Spelt as the owner spelt it, because keychain entries are named after a hash of it. */
  folder: string;
}

export interface Discovery {
  profiles: Profile[];
  searched: string[];
}

export interface Command {
  program: string;
  args: string[];
}

/** A process to start, never through a shell. The prompt goes on its stdin, which is then closed. */
export interface Launch extends Command {
  /** Its whole environment. */
  env: Record<string, string>;
}

export interface RunRequest {
  profile: Profile;
  cwd: string;
  model: string | null;
  permission: Permission;
  /** Claude Code's permission rules, such as `Bash(npm test *)`, for what needs no approval. */
  allowedTools?: readonly string[];
  /** A session in this profile to continue. See `carryTranscript`. */
  resume?: string;
  /** Added to the allow-listed environment, and passed on to the hook and the MCP server. */
  env?: Record<string, string>;
  /** Runs before each shell command, which waits for it to exit. */
  roomHook?: Command & { timeoutSeconds: number };
  /** Leeway's own stdio MCP server. Its tools need no approval. */
  mcpServer?: Command;
}

export type RunEvent =
  /** Readable text, ending in a newline. */
  | { type: 'log'; text: string }
  /** The provider is rate-limiting or overloaded, and the harness is retrying. */
  | { type: 'slow-down'; retryAfterMs: number | null }
  /** Only some windows may be present. */
  | { type: 'reading'; reading: Reading }
  /** Someone other than the account would pay. Stop the run at once: its outcome is then `failed`, with this reason. */
  | { type: 'wrong-payer'; reason: string }
  /** The harness has answered, but will go on when this work of its own ends. */
  | { type: 'waiting'; on: string }
  /** The harness has said its last word, and should now exit. */
  | { type: 'finished' }
  /** After `waiting` or `finished`, it has begun another turn. */
  | { type: 'working' };

export interface RunExit {
  exitCode: number | null;
  signal: string | null;
  /** The end of stderr, which is all that a failure to start leaves. */
  stderr: string;
}

/** Pure: the same lines always give the same events and log text, so output can be read again after a restart. */
export interface RunInterpreter {
  /** One line of stdout, without its newline. Never throws. */
  read(line: string): RunEvent[];
  /** A run that said its last word is judged by that, even if it then had to be killed. */
  outcome(exit: RunExit): Outcome;
}

/** One question to a small model, with no tools. */
export interface Question {
  instructions: string;
  text: string;
  /** Defaults to the provider's small model. Null is the one that a task gets when it names none. */
  model?: string | null;
  deadlineMs: number;
}

/** The text is not checked against any schema. */
export type Answer = { ok: true; text: string; tokens?: TokenUse } | { ok: false; reason: string };

/** A variable in the owner's environment that is worth a word. */
export interface EnvironmentHazard {
  variable: string;
  effect: 'changes-who-pays' | 'blocks-usage-reads';
  /** Whether Leeway's children would see it. */
  passed: boolean;
  fix: string;
}

/** The program that started Leeway's MCP server. */
export interface McpHost {
  env: NodeJS.ProcessEnv;
  folder: string;
  pid: number;
  /** The most that workers may do. A sandbox may narrow it. */
  permission?: Permission;
}

/** The `_meta` of an MCP call. */
export type CallMeta = Record<string, unknown> | undefined;

/** What a lead may itself do, and where. */
export interface Confinement {
  permission: Permission;
  folder: string;
  /** It can change nothing outside its folder. */
  sandboxed: boolean;
}

export interface HarnessSession {
  id: string;
  namedBy: 'call' | 'environment';
  /** Left out for the default profile. */
  profileFolder?: string;
  /** A script runs it. */
  headless?: boolean;
  confinement: Confinement;
}

/** A vendor's CLI. No method rejects because of what the CLI or the vendor did. */
export interface Harness {
  readonly name: HarnessName;
  /** The variable that selects a profile. */
  readonly folderVariable: string;
  /** What a person types to get started with it. */
  readonly advice: { install: string; signIn: string };
  /** Reads files only, because running a CLI on a folder writes to it. */
  discover(): Promise<Discovery>;
  /** The profile that a process with this environment is using. */
  folderInUse(env: NodeJS.ProcessEnv): string;
  /** Spends no quota. With a `reason`, the read failed and any usage is old. Calls for one profile wait for each other. */
  read(profile: Profile): Promise<ProfileReport>;
  /** Changes when the profile may have been signed in or out. Looks at no credential's content. */
  signInStamp(profile: Profile): Promise<string>;

  launch(request: RunRequest): Promise<Launch>;
  interpreter(): RunInterpreter;
  /** Adds to a finished run's outcome what its output leaves out, such as when a limit lifts. */
  followUp(profile: Profile, outcome: Outcome): Promise<Outcome>;
  /** For a CLI whose output has no readings: the last one in a finished run's transcript. */
  readingLeftBy?(profile: Profile, sessionId: string): Promise<Reading | null>;
  /** For a CLI whose output leaves some commands out: the log text for those, from a finished run's transcript. */
  logLeftBy?(profile: Profile, sessionId: string): Promise<string>;
  /** True if `to` can now resume the session. The two may be the same profile. */
  carryTranscript(sessionId: string, from: Profile, to: Profile): Promise<boolean>;

  ask(profile: Profile, question: Question): Promise<Answer>;
  /** How the least possible request ends on this profile and model. Null if the CLI does not say in time. */
  probe(profile: Profile, model: Question['model']): Promise<Outcome | null>;
  readonly conversations: Conversations;
  /** Where a new profile with this label belongs, so that it is found. */
  folderFor(label: string): string;
  /** The vendor's own sign-in, for a person's terminal. */
  signIn(folder: string): Launch;
  /** Gives a new profile the default one's settings, skills and MCP servers, and nothing that signs in or pays. Answers with what it shared. */
  shareDefaultProfile(folder: string): Promise<string[]>;
  /** For a person's terminal: their whole environment, less whatever changes who pays. It may resume a session. */
  interactive(folder: string, sessionId?: string): Launch;
  /** Only where the CLI can reach a running session. Resolves to why it failed, or null. */
  pushMessage?(profile: Profile, sessionId: string, text: string): Promise<string | null>;

  /** The edits that make each session of a profile a lead. With no registration, those that take Leeway out again. */
  setupChanges(folder: string, registration: Registration | null): FileChange[];
  /** Null unless one of this harness's sessions is behind the MCP call. */
  sessionOf(host: McpHost, meta: CallMeta): HarnessSession | null;
  /** The experimental capabilities that an MCP server must declare, for `sessionOf` to be told what it needs. */
  readonly mcpCapabilities?: readonly string[];

  /** Whether the program can be found, without running it. */
  installed(): Promise<boolean>;
  /** The oldest version that Leeway is tested with. */
  readonly oldestVersion: string;
  /** Null when the program is missing or does not answer. */
  version(): Promise<string | null>;
  /** For a person at this machine: why a profile that they signed in to reads as signed out, if the system knows. */
  whySignedOut?(profile: Profile): string | null;
  hazards(): EnvironmentHazard[];
}

export type Harnesses = Record<HarnessName, Harness>;
