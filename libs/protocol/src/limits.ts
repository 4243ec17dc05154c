const KIB = 1024;
const MIB = 1024 * KIB;

/** Every stated bound. Past one, Leeway refuses at once and names it. */
export const LIMITS = {
  bodyBytes: MIB,
  /** Six prompts of this size, JSON-escaped, still fit one body. */
  promptBytes: 128 * KIB,
  resultCharacters: 64 * KIB,
  logBytes: 8 * MIB,
  logSliceBytes: 128 * KIB,
  bundleBytes: 64 * MIB,
  patchBytes: 8 * MIB,
  artifactChunkBytes: 128 * KIB,
  /** The base's, and the task's own. */
  bundlesPerCommit: 2,
  listedFiles: 200,
  checkOutputCharacters: 4000,
  worktreeNotes: 20,
  accountNameCharacters: 80,
  nameCharacters: 100,
  titleCharacters: 200,
  sentenceCharacters: 1000,
  pathCharacters: 4096,
  batchParts: 6,
  backlogItems: 500,
  digestRows: 50,
  commandArguments: 1000,
  prerequisitesPerTask: 50,
  /** Joined by `after`, ended ones included. */
  tasksPerChain: 1000,
  touchesPerTask: 100,
  touchesBytes: 128 * KIB,
  profilesPerMachine: 200,
  windowsPerReading: 32,
  foldersPerMachine: 200,
  problemsPerMachine: 20,
  unfinishedTasksPerMachine: 1000,
  unfinishedTasks: 10_000,
  hiresPerAccount: 1000,
  unreadWakesPerLead: 1000,
  webhooks: 20,
  pageSize: 500,
  settingsBytes: 64 * KIB,
  /** How far a subscriber may fall behind before it is cut off. */
  unsentEventBytes: 4 * MIB,
  slotWaitSeconds: 24 * 3600,
  reportsPerMinute: 120,
  failedSignInsPerMinute: 30,
} as const;

/** Its size as it travels, so that whatever is accepted also fits a socket message. */
export function jsonBytes(value: unknown): number {
  return new TextEncoder().encode(JSON.stringify(value)).length;
}

/** Times are taken from 1970 until this. Outside that, the database and `toISOString` disagree on the year. */
export const LAST_INSTANT_MS = Date.UTC(9999, 0);

/** Raised only when an older agent could no longer work with this hub. */
export const AGENT_PROTOCOL_VERSION = 1;
