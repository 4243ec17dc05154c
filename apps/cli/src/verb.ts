import type { Command } from 'commander';

/** What a file in `verbs/` exports. An action fails by throwing a `UserError` or setting `process.exitCode`. */
export interface VerbModule {
  /** Shown under its help. */
  examples: readonly string[];
  /** Adds its arguments, options and action. Whatever is heavy is imported inside the action. */
  define(command: Command): void;
}

export interface Verb {
  summary: string;
  /** Its heading in the main help. Null for a verb that only other programs run. */
  group: 'Start' | 'Accounts' | 'Tasks' | 'Changes' | 'Fleet' | 'Upkeep' | null;
  load(): Promise<VerbModule>;
}
