export * from './branches.js';
export * from './bundles.js';
export * from './differences.js';
export { discardEdits, isDirty, isUnder, untrackedFiles, untrackedPaths } from './edits.js';
export type { Trust } from './environment.js';
export { nowIn } from './file-times.js';
export * from './repository.js';
export { GitError, unlessNo } from './run-git.js';
export * from './staging.js';
