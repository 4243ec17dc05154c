import type { HarnessName } from '@leeway/protocol';

/** The plain facts in which one vendor's CLI differs from another's. */
export interface CliFacts {
  /** Also its program, its default folder (`~/.name`) and the prefix of the others (`~/.name-work`). */
  name: HarnessName;
  title: string;
  npmPackage: string;
  oldestVersion: string;
  signInArguments: string;
  /** Before a session's id, opens that session in the terminal. */
  resumeArgument: string;
  /** The variable that selects a profile. */
  folderVariable: string;
  /** Whether the CLI must find the variable unset to use this folder. */
  usedWithoutVariable(folder: string, home: string): boolean;
  /** Any one of these shows that a folder is a profile. */
  markerFiles(folder: string, home: string): string[];
  payerVariables: readonly string[];
  usageBlockingVariables: readonly string[];
}
